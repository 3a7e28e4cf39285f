"""What one answer costs: simulated annotators, who never pause, work on a real site through REST.

Runs on SQLite, or with DATABASE_URL on a PostgreSQL of this machine that does nothing else.
CPU is read from /proc, so it needs Linux.
"""

import argparse
import json
import os
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import psycopg

from benchmarks.processes import children, cpu_seconds, stat
from benchmarks.site import Site, running_site, wait_for

LABELS = ["positive", "negative", "neutral"]
WORDS = "the a film food service price was is not very good bad slow quick cheap late fine".split()
MAX_ANSWERS_EACH = 50_000


def parts_of(site: Site) -> dict[str, list[int]]:
    """The processes that are charged for the work, by part."""
    web, *background = children(site.process.pid)
    parts = {"web": [web], "background": background}
    if url := site.environment.get("DATABASE_URL"):
        with psycopg.connect(url) as database:
            parts["database"] = [int(stat(database.info.backend_pid)[1])]
    return parts


def made_up_texts(count: int) -> Iterator[str]:
    rng = random.Random(1)
    return (f"{n},{n} {' '.join(rng.choices(WORDS, k=30))}"[:106] for n in range(count))


def upload(site: Site, slug: str, lines: list[str]) -> None:
    files = {"file": ("rows.csv", "\n".join(lines).encode())}
    job = site.finish(site.api.post(f"studies/{slug}/imports/", files=files), 900)
    assert job["state"] == "done", job["error"]


def fill(site: Site, slug: str, items: int, history: int) -> None:
    """The first annotator has `history` answers behind them, on items that want more."""
    upload(site, slug, ["item,text", *made_up_texts(items)])
    if history:
        votes = (f"{n},annotator-0,{LABELS[n % len(LABELS)]}" for n in range(history))
        upload(site, slug, ["item,annotator,label", *votes])
    wait_for(lambda: site.api.get(f"studies/{slug}/agreement/").is_success, 600)


def annotate(site: Site, slug: str, token: str, deadline: float) -> list[float]:
    """Each answer's seconds. The client is bare, since it shares the cores with the site."""
    connection = HTTPConnection("127.0.0.1", site.port, timeout=120)
    headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}

    def post(call: str, body: dict[str, Any]) -> Any:
        path = f"/api/v1/studies/{slug}/{call}/"
        connection.request("POST", path, json.dumps(body).encode(), headers)
        reply = connection.getresponse()
        assert reply.status in (200, 201), reply.read()
        return json.loads(reply.read())

    turn, seconds, rng = post("next", {}), [], random.Random(token)
    while time.monotonic() < deadline and len(seconds) < MAX_ANSWERS_EACH:
        if turn["state"] != "work":
            time.sleep(0.2)
            turn = post("next", {})
            continue
        usual = LABELS[int(turn["item"]["text"].split()[0]) % len(LABELS)]
        values = {"label": usual if rng.random() < 0.75 else rng.choice(LABELS)}
        started = time.monotonic()
        turn = post("answers", {"lease": turn["lease"], "values": values})["next"]
        seconds.append(time.monotonic() - started)
    return seconds


def measure(site: Site, options: argparse.Namespace) -> dict[str, Any]:
    question = {"name": "label", "kind": "choice", "labels": LABELS}
    policy = {"target_confidence": 0.95} if options.adaptive else {"votes_per_item": 3}
    slug = site.new_study(questions=[question], **policy)
    fill(site, slug, options.items, options.history)
    names = (f"annotator-{number}" for number in range(options.annotators))
    tokens = [site.new_annotator(slug, name)["token"] for name in names]
    parts = parts_of(site)
    before = {part: sum(map(cpu_seconds, pids)) for part, pids in parts.items()}
    deadline = time.monotonic() + options.seconds
    with ThreadPoolExecutor(len(tokens)) as pool:
        each = pool.map(lambda token: annotate(site, slug, token, deadline), tokens)
        seconds = [answer for answers in each for answer in answers]
    cpu = {part: sum(map(cpu_seconds, pids)) - before[part] for part, pids in parts.items()}
    percentiles = statistics.quantiles(seconds, n=100)
    return {
        "answers_per_s": round(len(seconds) / options.seconds),
        "p50_ms": round(1000 * percentiles[49]),
        "p95_ms": round(1000 * percentiles[94]),
        "cpu_ms_per_answer": round(1000 * sum(cpu.values()) / len(seconds), 2),
        **{f"{part}_cpu_ms": round(1000 * used / len(seconds), 2) for part, used in cpu.items()},
        "web_process_mb": max(int(stat(pid)[21]) // 256 for pid in children(parts["web"][0])),
        "load_average": round(os.getloadavg()[0], 1),
    }


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--annotators", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--history", type=int, default=0, help="the first annotator's past answers")
    parser.add_argument("--adaptive", action="store_true")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, running_site(Path(home)) as site:
        print(json.dumps(vars(options) | measure(site, options)))


if __name__ == "__main__":
    main()

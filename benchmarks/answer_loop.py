"""What one answer costs, and how old the consensus gets, on a real site under load.

Runs on SQLite, or with DATABASE_URL on a PostgreSQL of this machine that does nothing else.
"""

import argparse
import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import psutil
import psycopg

from benchmarks.crowd_load import QUESTION, Annotator, item_rows, upload, vote_rows
from benchmarks.processes import children, cpu_seconds
from benchmarks.site import Site, running_site, wait_for

PAST_ANNOTATORS = 100


def parts_of(site: Site) -> dict[str, list[int]]:
    """The processes that are charged for the work, by part."""
    web, *background = children(site.process.pid)
    parts = {"web": [web], "background": background}
    if url := site.environment.get("DATABASE_URL"):
        with psycopg.connect(url) as database:
            parts["database"] = [psutil.Process(database.info.backend_pid).ppid()]
    return parts


def prepare(site: Site, options: argparse.Namespace) -> str:
    """A study whose items all want more answers, with its workers at rest."""
    past = options.answers // options.items
    policy = {"votes_per_item": past + 3}
    if options.adaptive:
        policy = {"target_confidence": 0.95, "max_votes": past + 5}
    slug = site.new_study(questions=[QUESTION], **policy)
    upload(site, slug, item_rows(options.items))
    votes = [(item, 0) for item in range(options.history)]
    for item in range(options.items if past else 0):
        votes += ((item, 1000 + (item + 7 * k) % PAST_ANNOTATORS) for k in range(past))
    if votes:
        upload(site, slug, vote_rows(votes))
    wait_for(lambda: site.api.get(f"studies/{slug}/agreement/").is_success, 1800)
    wait_for(lambda: is_at_rest(site), 1800)
    return slug


def is_at_rest(site: Site) -> bool:
    workers = parts_of(site)["background"]
    before = sum(map(cpu_seconds, workers))
    time.sleep(5)
    return sum(map(cpu_seconds, workers)) - before < 0.2


def staleness(site: Site, slug: str, watcher: Annotator, deadline: float) -> list[float]:
    """The seconds from each of the watcher's answers until its item's verdict counts it."""
    first_id = site.api.get(f"studies/{slug}/items/?order=file").json()["results"][0]["id"]
    waits = []
    for number, _ in watcher.work(deadline):
        answered, path = time.monotonic(), f"studies/{slug}/items/{first_id + number}/"
        votes = len((item := site.api.get(path).json())["answers"])
        assert item["item"] == str(number)
        while item["consensus"].get("label", {}).get("votes", 0) < votes:
            time.sleep(0.5)
            item = site.api.get(path).json()
        waits.append(time.monotonic() - answered)
    return waits


def heavy_work(site: Site, slug: str, items: int) -> list[Callable[[], object]]:
    """An import as large as the study, an export of the study's votes, and its training."""
    rows = list(item_rows(items))
    return [
        lambda: upload(site, site.new_study(questions=[QUESTION]), rows),
        lambda: site.api.get(f"studies/{slug}/export/votes.csv").raise_for_status(),
        lambda: site.api.post(f"studies/{slug}/model/versions/", json={}).raise_for_status(),
    ]


def measure(
    site: Site, slug: str, options: argparse.Namespace, beside: Sequence[Callable[[], object]] = ()
) -> dict[str, Any]:
    first = options.annotators if beside else 0
    names = [f"annotator-{first + number}" for number in range(options.annotators)]
    crowd = [Annotator(site, slug, name) for name in names]
    watcher, parts = Annotator(site, slug, f"watcher-{first}"), parts_of(site)

    def used() -> dict[str, float]:
        return {part: sum(map(cpu_seconds, pids)) for part, pids in parts.items()}

    def work_for(seconds: float) -> list[float]:
        deadline = time.monotonic() + seconds
        each = pool.map(lambda annotator: list(annotator.work(deadline)), crowd)
        return [took for answers in each for _, took in answers]

    with ThreadPoolExecutor(len(crowd) + len(beside) + 1) as pool:
        work_for(options.warm_up)
        before = used()
        others = [pool.submit(work) for work in beside]
        waits = pool.submit(staleness, site, slug, watcher, time.monotonic() + options.seconds)
        seconds = work_for(options.seconds)
        cpu = {part: total - before[part] for part, total in used().items()}
        for work in others:
            work.result()
    web_processes = psutil.Process(parts["web"][0]).children()
    percentiles = statistics.quantiles(seconds, n=100)
    return {
        "answers_per_s": round(len(seconds) / options.seconds),
        "p50_ms": round(1000 * percentiles[49]),
        "p95_ms": round(1000 * percentiles[94]),
        "cpu_ms_per_answer": round(1000 * sum(cpu.values()) / len(seconds), 2),
        **{f"{part}_cpu_ms": round(1000 * used / len(seconds), 2) for part, used in cpu.items()},
        "stalest_s": round(max(waits.result()), 1),
        "web_process_mb": max(process.memory_info().rss >> 20 for process in web_processes),
        "load_average": round(os.getloadavg()[0], 1),
    }


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--annotators", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--warm-up", type=float, default=8, help="seconds, while workers load")
    parser.add_argument("--answers", type=int, default=0, help="given before, by other annotators")
    parser.add_argument("--history", type=int, default=0, help="the first annotator's past answers")
    parser.add_argument("--adaptive", action="store_true")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("--busy", action="store_true", help="then again, beside heavy work")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, running_site(Path(home)) as site:
        slug = prepare(site, options)
        print(json.dumps(vars(options) | measure(site, slug, options)), flush=True)
        if options.busy:
            print(json.dumps(measure(site, slug, options, heavy_work(site, slug, options.items))))


if __name__ == "__main__":
    main()

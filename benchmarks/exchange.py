"""Import and export through a real site's REST calls, beside a Label Studio if one is given.

    python -m benchmarks.exchange [--items N] [--label-studio PORT --its-pids PID...]

CPU seconds are those of all the server's processes, or for our exports of its web processes. They
are read from /proc, so this needs Linux.
"""

import argparse
import random
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx

from benchmarks.processes import cpu_seconds, descendants
from benchmarks.site import Site, running_site, wait_for
from mlcore.writers import WRITERS

LABELS = ["positive", "negative", "neutral"]
WORDS = "the a film food service price was is not very good bad slow quick cheap late fine"
VOTES_PER_ITEM, ANNOTATORS = 3, 300


def family(pids: list[int]) -> list[Path]:
    return [Path(f"/proc/{each}") for pid in pids for each in (pid, *descendants(pid))]


def cpu_of(pids: list[int]) -> float:
    return sum(map(cpu_seconds, pids))


def megabytes(pids: list[int], field: str) -> dict[Path, float]:
    sizes = {}
    for process in family(pids):
        with suppress(OSError, IndexError):
            sizes[process] = int((process / "status").read_text().split(field)[1].split()[0]) / 1024
    return sizes


@contextmanager
def measured(title: str, pids: list[int]) -> Iterator[None]:
    """Memory is the most that any one process grew by."""
    for process in family(pids):
        with suppress(OSError):
            (process / "clear_refs").write_text("5")  # Starts its peak afresh.
    before, cpu, wall = megabytes(pids, "VmRSS:"), cpu_of(pids), time.monotonic()
    yield
    cpu, wall = cpu_of(pids) - cpu, time.monotonic() - wall
    peaks = megabytes(pids, "VmHWM:")
    grown = max(peaks[process] - before[process] for process in peaks.keys() & before.keys())
    print(f"{title:36} {cpu:7.2f} CPU s {wall:7.2f} s {grown:6.0f} MB", flush=True)


def made_up(count: int) -> tuple[list[str], list[tuple[int, int, str]]]:
    """Texts of 100 characters, and simulated votes on them."""
    rng, words = random.Random(1), WORDS.split()
    texts = [f"{n} {' '.join(rng.choices(words, k=30))}"[:100] for n in range(count)]
    votes = [
        (n, person, LABELS[n % 3] if rng.random() < 0.7 else rng.choice(LABELS))
        for n in range(count)
        for person in rng.sample(range(ANNOTATORS), VOTES_PER_ITEM)
    ]
    return texts, votes


def as_csv(columns: list[str], rows: Any) -> bytes:
    return b"".join(WRITERS["csv"].write(dict.fromkeys(columns, str), rows))


def settle(site: Site) -> None:
    """Wait until the workers are idle, so that no refresh is counted."""

    def is_idle() -> bool:
        time.sleep(2)
        return all(job["finished_at"] for job in site.api.get("jobs/").json()["results"])

    wait_for(is_idle, 900)


def run_moodcrowd(site: Site, texts: list[str], votes: list[tuple[int, int, str]]) -> None:
    pids, question = [site.process.pid], {"name": "label", "kind": "choice", "labels": LABELS}

    def send(slug: str, content: bytes) -> Any:
        reply = site.api.post(f"studies/{slug}/imports/", files={"file": ("file.csv", content)})
        return site.finish(reply, 600)["result"]

    # Like the peer's, the workers have loaded their libraries before they are timed.
    for _ in range(3):
        send(site.new_study(questions=[question]), b"item,text,annotator,label\n1,Hi,a,neutral\n")
    slug = site.new_study(questions=[question], method="majority")
    files = {"items": as_csv(["item", "text"], enumerate(texts))}
    files["votes"] = as_csv(["item", "annotator", "label"], votes)
    for (name, content), count in zip(files.items(), (len(texts), len(votes)), strict=True):
        settle(site)
        with measured(f"import {count:,} {name}", pids):
            assert send(slug, content)[name] == count
    wait_for(lambda: site.api.get(f"studies/{slug}/export/labels.csv").is_success, 900)
    # The workers go on to agreement and models, which an export does not wait for.
    web = [int(p.name) for p in family(pids) if b"\0web\0" in (p / "cmdline").read_bytes()][:1]
    for table, count in (("votes", len(votes)), ("labels", len(texts))):
        for extension in WRITERS.names:
            with measured(f"export {table}.{extension}", web):
                reply = site.api.get(f"studies/{slug}/export/{table}.{extension}")
            reply.raise_for_status()
            assert extension != "jsonl" or reply.content.count(b"\n") == count


def run_label_studio(port: int, pids: list[int], texts: list[str], votes: list[Any]) -> None:
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=900)
    client.get("/user/signup/")
    account = {"email": f"{secrets.token_hex(6)}@example.com", "password": secrets.token_hex(12)}
    client.post(
        "/user/signup/", data=account | {"csrfmiddlewaretoken": client.cookies["csrftoken"]}
    )
    choices = "".join(f'<Choice value="{label}"/>' for label in LABELS)
    view = (
        f'<Text name="text" value="$text"/><Choices name="label" toName="text">{choices}</Choices>'
    )

    def filled(title: str, tasks: list[Any]) -> int:
        spec = {"title": "benchmark", "label_config": f"<View>{view}</View>"}
        project = client.post("/api/projects/", json=spec).raise_for_status().json()["id"]
        with measured(f"Label Studio: import {title}", pids):
            client.post(f"/api/projects/{project}/import", json=tasks).raise_for_status()
        return int(project)

    tasks: list[Any] = [{"data": {"text": text}, "annotations": []} for text in texts]
    filled("items", [task["data"] for task in tasks])
    result = {"from_name": "label", "to_name": "text", "type": "choices"}
    for item, _, label in votes:
        tasks[item]["annotations"].append({"result": [result | {"value": {"choices": [label]}}]})
    project = filled("both", tasks)
    with measured("Label Studio: export JSON", pids):
        reply = client.get(f"/api/projects/{project}/export?exportType=JSON")
    assert len(reply.raise_for_status().json()) == len(texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--label-studio", type=int, metavar="PORT", help="of one on this machine")
    parser.add_argument("--its-pids", type=int, nargs="+", help="its server and its database")
    options = parser.parse_args()
    texts, votes = made_up(options.items)
    with TemporaryDirectory() as home, running_site(Path(home)) as site:
        run_moodcrowd(site, texts, votes)
    if options.label_studio:
        run_label_studio(options.label_studio, options.its_pids, texts, votes)


if __name__ == "__main__":
    main()

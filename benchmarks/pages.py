"""How long a researcher's pages and calls take on a large study, with three votes an item."""

import argparse
import random
import statistics
import tempfile
import time
from pathlib import Path

import httpx

from benchmarks.answer_loop import LABELS, made_up_texts, parts_of, upload
from benchmarks.processes import cpu_seconds
from benchmarks.site import Site, running_site, wait_for

PAGES = ["", "items/", "items/?page=400", "items/?q=slow quick late", "items/?label=neutral"]
PAGES += ["items/?show=ties", "items/?order=unsure", "items/1/", "review/", "agreement/"]
PAGES += ["annotators/", "savings/", "lexicon/", "model/", "people/", "jobs/", "export/"]
CALLS = ["progress/", "items/", "annotators/", "agreement/", "lexicon/"]
ANNOTATORS = 300
REPEATS = 5


def fill(site: Site, items: int) -> str:
    label = {"name": "label", "kind": "choice", "labels": LABELS}
    slug = site.new_study(questions=[label, {"name": "keywords", "kind": "keywords"}])
    site.api.patch(f"studies/{slug}/model/", json={"automatic": False})
    upload(site, slug, ["item,text", *made_up_texts(items)])
    rng, votes = random.Random(1), ["item,annotator,label,keywords"]
    for item in range(items):
        for annotator in rng.sample(range(ANNOTATORS), 3):
            said = LABELS[item % len(LABELS)] if rng.random() < 0.75 else rng.choice(LABELS)
            start = rng.randrange(8, 24)
            votes.append(f'{item},a{annotator},{said},"[[{start},{start + 3}]]"')
    upload(site, slug, votes)
    for call in ("agreement/", "lexicon/"):
        wait_for(lambda call=call: site.api.get(f"studies/{slug}/{call}").is_success, 1800)
    wait_for(
        lambda: all(job["finished_at"] for job in site.api.get("jobs/").json()["results"]), 1800
    )
    return slug


def report(site: Site, client: httpx.Client, address: str) -> None:
    client.get(address).raise_for_status()
    serving = [pid for part, pids in parts_of(site).items() if part != "background" for pid in pids]
    before, walls = sum(map(cpu_seconds, serving)), []
    for _ in range(REPEATS):
        started = time.perf_counter()
        client.get(address)
        walls.append(time.perf_counter() - started)
    cpu = (sum(map(cpu_seconds, serving)) - before) / REPEATS
    print(f"{1000 * statistics.median(walls):7.0f} {1000 * cpu:7.0f}  {address}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    items = parser.parse_args().items
    with tempfile.TemporaryDirectory() as home, running_site(Path(home)) as site:
        slug = fill(site, items)
        for job in site.api.get("jobs/").json()["results"]:
            print(f"{job['title']}: {job['seconds']:.1f} s")
        print("wall ms  CPU ms")
        with site.signed_in() as browser:
            for page in PAGES:
                report(site, browser, f"/studies/{slug}/{page}")
        for call in CALLS:
            report(site, site.api, f"studies/{slug}/{call}")


if __name__ == "__main__":
    main()

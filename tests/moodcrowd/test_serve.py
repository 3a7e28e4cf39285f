"""`moodcrowd serve`, with its real processes."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from benchmarks.site import running_site, wait_for
from tests.support.studies import LABEL

pytestmark = pytest.mark.live


def children_of(pid):
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def answer_until_cut_off(site, slug, acknowledged):
    with site.client(site.new_annotator(slug)["token"]) as client:
        try:
            turn = client.post(f"studies/{slug}/next/").json()
            while turn["state"] == "work":
                answer = {"lease": turn["lease"], "values": {"label": "pos"}}
                reply = client.post(f"studies/{slug}/answers/", json=answer).raise_for_status()
                acknowledged.append(turn["item"]["text"])
                turn = reply.json()["next"]
        except httpx.TransportError:
            return


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="reads processes from /proc")
def test_no_acknowledged_answer_is_lost_to_kill_9_and_the_site_recovers(tmp_path):
    with running_site(tmp_path) as site:
        assert "/accounts/signup/" in site.log.read_text()
        slug = site.new_study(questions=[LABEL], votes_per_item=1)
        items = [{"item": str(number), "text": f"text {number}"} for number in range(1000)]
        site.api.post(f"studies/{slug}/items/", json={"items": items}).raise_for_status()
        acknowledged = []
        with ThreadPoolExecutor(4) as pool:
            workers = [
                pool.submit(answer_until_cut_off, site, slug, acknowledged) for _ in range(4)
            ]
            wait_for(lambda: len(acknowledged) > 60)
            site.kill()
        for worker in workers:
            worker.result()
        site.start()

        def labelled():
            found = site.api.get(f"studies/{slug}/items/?label=pos&page_size=1000").json()
            return {item["text"]: len(item["answers"]) for item in found["results"]}

        wait_for(lambda: labelled().keys() >= set(acknowledged))
        assert set(labelled().values()) == {1}

        first = children_of(site.process.pid)
        for pid in first:
            os.kill(pid, signal.SIGKILL)
        wait_for(lambda: len(set(children_of(site.process.pid)) - set(first)) == len(first))
        assert httpx.get(f"{site.url}/healthz", timeout=60).status_code == 200

        last = children_of(site.process.pid)
        site.process.terminate()
        assert site.process.wait(20) == 0
        assert not any(Path(f"/proc/{pid}").exists() for pid in last)


def test_a_busy_port_is_one_clear_line(site, command):
    finished = command("serve", "--port", site.port)
    assert (finished.code, "Try another --port" in finished.err) == (2, True)

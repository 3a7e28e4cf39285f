"""A small set of vectors with known topics and valences, and the calls that work on it."""

import numpy as np

from tests.support.exchange import attachment
from tests.support.studies import run_jobs

# Thirty words for each topic and side. A topic counts for far more than a side does.
WORDS = [
    f"{topic}{side}{chr(97 + number // 6)}{chr(97 + number % 6)}"
    for number in range(30)
    for topic in ("food", "film", "song", "room")
    for side in ("nice", "vile")
]


def upload(name, content):
    return attachment(content, name)


def vector_text():
    chance, lines = np.random.default_rng(0), [f"{len(WORDS)} 8"]
    for place, word in enumerate(WORDS):
        vector = chance.normal(0, 0.25, 8)
        vector[place // 2 % 4] += 1
        vector[4] += 0.2 if "nice" in word else -0.2
        lines.append(" ".join([word, *(f"{number:.4f}" for number in vector)]))
    return "\n".join(lines) + "\n"


def rating(word):
    return (8 if "nice" in word else 2), (7 if word.startswith(("film", "song")) else 3)


def norms_text(words):
    return "Word;Valence;Arousal\n" + "".join("{};{};{}\n".format(w, *rating(w)) for w in words)


def finished(api, reply):
    assert reply.status_code == 202, reply.content
    run_jobs()
    return api.get(f"/api/v1/jobs/{reply.json()['job']}/").json()


def send(api, address, **fields):
    return finished(api, api.post(address, fields, format="multipart"))


def address_of(study, job):
    assert job["state"] == "done", job["error"]
    return f"/api/v1/studies/{study.slug}/vectors/{job['result']['vectors']}/"


def import_vectors(api, study, text=None):
    file = upload("topics.txt", text or vector_text())
    return address_of(study, send(api, f"/api/v1/studies/{study.slug}/vectors/imports/", file=file))


def body(reply):
    assert reply.status_code == 200, reply.content
    return b"".join(reply.streaming_content)

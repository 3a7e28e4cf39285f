"""What is learned from a study's texts: a classifier, word vectors and aspects."""

from annotate.vectors.models import VectorSet
from benchmarks.everything.bench import Bench
from benchmarks.everything.texts import labelled_texts, write_csv

STUDY = "studies/texts/"
QUERIES = {"/neighbours/": ["word=good"], "/vectors/PK/": ["", "word=good"]}


def first_word(text: str) -> list[list[int]]:
    return [[0, len(text.split()[0])]]


def fill(bench: Bench, size: int) -> None:
    texts = list(labelled_texts(size))
    labels = sorted({label for _, label in texts})
    questions = [{"name": "label", "kind": "choice", "labels": labels}]
    questions += [{"name": "keywords", "kind": "keywords"}]
    study = {"slug": "texts", "title": "Texts", "questions": questions, "method": "majority"}
    bench.send("POST", "studies/", json=study)
    bench.send("PATCH", f"{STUDY}model/", json={"automatic": False})
    rows = ((n, text, "a", label, first_word(text)) for n, (text, label) in enumerate(texts))
    votes = write_csv(bench.home / "votes.csv", "item,text,annotator,label,keywords", rows)
    bench.upload(f"{STUDY}imports/", votes)
    bench.work()
    bench.costs.clear()
    for call in ("model/versions/", "model/guesses/", "vectors/", "aspects/"):
        bench.start_job(STUDY + call)
    vectors = f"{STUDY}vectors/{VectorSet.objects.latest('pk').pk}/"
    for call in ("evaluation/", "emotion/"):
        bench.start_job(vectors + call)
    for count in (1, 1, 100):
        body = {"texts": [text for text, _ in texts[:count]]}
        bench.send("POST", f"{STUDY}predict/", f"predict {count}", json=body)


def visit(bench: Bench) -> None:
    ids = {"slug": "texts", "pk": VectorSet.objects.earliest("pk").pk, "number": 1}
    ids |= {"extension": "csv", "form": "word2vec"}
    bench.visit_all("<slug:slug>/.*(model|vectors|aspects|grown)", ids, QUERIES)

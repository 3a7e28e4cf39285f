import csv
import io
import json
import random
import zipfile
from statistics import mean

import pytest

from annotate.consensus.models import Ruling
from annotate.learning import training
from annotate.learning.actions import classifier_of
from annotate.studies.actions import rename_label
from annotate.studies.revisions import changing
from mlcore.evaluation.splits import draws_the_lot
from moodcrowd.jobs.models import Job
from tests.support.studies import LABEL, Annotator, record_votes, run_jobs

CUES = {"pos": ["great", "lovely", "superb"], "neg": ["awful", "rotten", "dreadful"]}
FILLER = "the soup room staff was we had a table today and it our street door menu".split()
LEARNING = ("consensus", "train", "guess")


def reviews(count):
    rng, labels = random.Random(0), ["pos", "neg"] * (count // 2)
    return [" ".join([rng.choice(CUES[label]), *rng.choices(FILLER, k=6)]) for label in labels]


def vote(study, numbers, values=("pos", "neg")):
    record_votes(
        study, [(str(n), name, {"label": values[n % 2]}) for n in numbers for name in "ab"]
    )
    run_jobs(*LEARNING)


@pytest.fixture
def study(make_study):
    study = make_study(reviews(120))
    vote(study, range(60))
    return study


def url(study, call):
    return f"/api/v1/studies/{study.slug}/{call}"


def splits_of(api, study, number):
    folder = zipfile.ZipFile(
        io.BytesIO(api.get(url(study, f"model/versions/{number}/download/")).getvalue())
    )
    return {row["item"]: row["split"] for row in map(json.loads, folder.open("snapshot.jsonl"))}


def test_a_model_trains_by_itself_and_explains_its_predictions(study, api, pages):
    reply = api.post(url(study, "predict/"), {"texts": ["an awful day"], "explain": True}).json()
    (found,) = reply["predictions"]
    assert (reply["version"], found["label"], found["words"][0]["term"]) == (1, "neg", "awful")
    assert api.get(url(study, "model/")).json()["serving"]["score"] > 0.9
    page = pages.post(f"/studies/{study.slug}/model/", {"text": "<b> lovely"}).text
    assert "lovely</mark>" in page
    assert "<b> lovely" not in page


def test_no_item_that_a_version_trained_on_is_ever_held_out(study, api):
    vote(study, range(60, 100))
    first, second = splits_of(api, study, 1), splits_of(api, study, 2)
    assert "test" in first.values()
    assert all(second[item] == "train" for item, split in first.items() if split == "train")


def test_the_version_in_use_is_rescored_on_the_items_that_its_rival_meets(study, api, pages):
    vote(study, range(60, 120))
    new, old = api.get(url(study, "model/versions/")).json()["results"]
    assert (old["score"], old["report"]["items"]) == (new["rival_score"], new["report"]["items"])
    assert f"on {new['report']['items']}</span>" in pages.get(f"/studies/{study.slug}/model/").text


def test_a_waiting_retraining_is_due_soon_and_can_be_started_now(study, api, pages):
    study.lineages.update(seconds=48)
    with changing(study):
        pass
    run_jobs("consensus")
    job = Job.objects.get(kind="train", state="queued")
    assert (job.due_at - job.created_at).total_seconds() < 125
    assert "Train now" in pages.get(f"/studies/{study.slug}/model/").text
    pages.post(f"/studies/{study.slug}/model/train/")
    assert Job.objects.get(pk=job.pk).due_at < job.due_at
    assert classifier_of(study).settings["automatic"]
    (found,) = api.post(url(study, "predict/"), {"texts": [" "]}).json()["predictions"]
    assert (found["label"], found["confidence"]) == (None, None)


def test_unchanged_labels_make_no_new_version_and_trainings_never_pile_up(study):
    for _ in range(3):
        with changing(study):
            pass
        run_jobs("consensus")
    assert Job.objects.filter(kind="train", state="queued").count() == 1
    run_jobs(*LEARNING)
    assert classifier_of(study).versions.count() == 1


def test_a_worse_version_does_not_take_over_until_an_owner_says_so(study, api):
    taught = [item for item, split in splits_of(api, study, 1).items() if split == "train"]
    with changing(study):
        for item in study.items.filter(key__in=taught):
            Ruling.objects.create(
                item=item, question="label", value=("neg", "pos")[int(item.key) % 2]
            )
    run_jobs(*LEARNING)
    worse, better = api.get(url(study, "model/versions/")).json()["results"]
    assert (worse["serving"], better["serving"]) == (False, True)
    assert worse["score"] < worse["rival_score"]
    assert api.post(url(study, "model/versions/2/serve/")).json()["serving"]


def test_a_training_that_dies_leaves_the_last_version_serving(study, api, monkeypatch):
    def die(*arguments):
        raise MemoryError

    monkeypatch.setattr(training, "examine", die)
    api.post(url(study, "model/versions/"))
    with pytest.raises(AssertionError, match="crashed"):
        run_jobs("train")
    assert api.post(url(study, "predict/"), {"texts": ["great"]}).json()["version"] == 1


@pytest.mark.parametrize(
    ("numbers", "notice"), [(range(2), "Too few"), (range(0, 40, 2), "two labels")]
)
def test_data_that_teaches_nothing_gets_a_notice_and_no_failed_job(
    make_study, api, numbers, notice
):
    vote(study := make_study(reviews(40)), numbers)
    job = api.post(url(study, "model/versions/")).json()["job"]
    run_jobs("train")
    assert api.get(f"/api/v1/jobs/{job}/").json()["state"] == "done"
    assert notice in api.get(url(study, "model/")).json()["notice"]
    assert api.post(url(study, "predict/"), {"texts": ["x"]}).status_code == 400


def test_a_downloaded_model_runs_with_predict(study, api, command, tmp_path):
    zipfile.ZipFile(
        io.BytesIO(api.get(url(study, "model/versions/1/download/")).getvalue())
    ).extractall(tmp_path)
    (tmp_path / "texts.txt").write_text("so lovely\nso rotten\n")
    rows = csv.DictReader(io.StringIO(command("predict", tmp_path, tmp_path / "texts.txt").out))
    assert [row["label"] for row in rows] == ["pos", "neg"]


def test_model_labels_fill_only_their_own_columns_and_follow_a_rename(study, api):
    rename_label(study, "label", "pos", "good")
    run_jobs("consensus")
    table = api.get(url(study, "export/model-labels.csv")).getvalue().decode()
    rows = [(row["label"], row["model_label"]) for row in csv.DictReader(io.StringIO(table))]
    assert rows == [("good", ""), ("neg", "")] * 30 + [("", "good"), ("", "neg")] * 30
    assert (
        api.post(url(study, "predict/"), {"texts": ["great"]}).json()["predictions"][0]["label"]
        == "good"
    )


def test_the_model_picks_what_it_cannot_tell_and_a_random_share_of_held_out_items(make_study, api):
    unclear = [f"nothing like these {n}" for n in range(300)]
    vote(study := make_study([*reviews(560), *unclear], votes_per_item=2), range(60))
    api.patch(url(study, "model/"), {"picks_items": True})
    run_jobs("guess")
    picked = list(study.items.filter(priority__gt=0).values_list("text", flat=True))
    held = [text in unclear for text in picked if draws_the_lot(text)]
    assert all(text in unclear for text in picked if not draws_the_lot(text))
    assert len(held) == len(picked) // 5
    assert 0.1 < sum(held) / len(held) < 0.7
    assert Annotator(study).next()["item"]["text"] in picked


def test_confidence_follows_the_held_out_items_though_the_taught_ones_are_harder(make_study, api):
    texts = reviews(400)
    wrong = {n for n in range(0, 400, 3) if not draws_the_lot(texts[n])}
    study = make_study(texts)
    record_votes(study, [(str(n), "a", {"label": ("neg", "pos")[n % 2]}) for n in wrong])
    record_votes(study, [(str(n), "b", {"label": ("neg", "pos")[n % 2]}) for n in wrong])
    vote(study, set(range(400)) - wrong)
    report = api.get(url(study, "model/")).json()["serving"]["report"]
    found = api.post(url(study, "predict/"), {"texts": list(filter(draws_the_lot, texts))}).json()
    sure = mean(each["confidence"] for each in found["predictions"])
    assert sure == pytest.approx(report["accuracy"], abs=0.07)


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ({"kind": "scale"}, (5, 1)),
        ({"kind": "point"}, ([0.8, 0.5], [-0.8, -0.5])),
        (LABEL | {"kind": "multiple-choice"}, (["pos"], ["neg"])),
        ({"kind": "tags"}, (["nice", "warm"], ["cold"])),
    ],
)
def test_numbers_get_regression_and_sets_get_several_labels(
    make_study, api, pages, question, values
):
    study = make_study(reviews(80), questions=[question | {"name": "label"}])
    vote(study, range(70), values)
    found = api.post(url(study, "predict/"), {"texts": ["great soup", "awful soup"]}).json()
    matches = study.questionnaire["label"].matches
    assert all(map(matches, [each["label"] for each in found["predictions"]], values))
    assert "awful</mark>" in pages.post(f"/studies/{study.slug}/model/", {"text": "awful"}).text


def test_the_comparison_runs_as_a_job_and_has_a_page(study, api, pages):
    api.post(url(study, "model/comparison/"))
    run_jobs("compare")
    comparison = api.get(url(study, "model/comparison/")).json()
    assert comparison["models"][0]["accuracy"] > 0.9
    assert len(comparison["s_vsm"]["models"]) == 3
    assert comparison["best"] in pages.get(f"/studies/{study.slug}/model/comparison/").text

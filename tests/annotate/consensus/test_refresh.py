import pytest

from annotate.consensus import freshness, refresh
from annotate.consensus.models import Ruling
from annotate.items.actions import NewItem
from annotate.studies.revisions import changing
from tests.support.studies import Annotator, record_votes, run_jobs


def verdicts(study):
    run_jobs("consensus")
    return {v.item.key: (v.label, v.tie, v.votes) for v in study.verdicts.all()}


@pytest.mark.parametrize("labels", ["pos pos neg neg", "neg pos neg pos"])
def test_a_two_two_split_is_a_tie_in_any_order(make_study, labels):
    study = make_study(1)
    record_votes(
        study, [("0", name, vote) for name, vote in zip("abcd", labels.split(), strict=True)]
    )
    assert verdicts(study) == {"0": ("", True, 4)}


def test_a_correction_makes_the_result_stale_until_a_worker_has_seen_it(make_study):
    annotator = Annotator(study := make_study(1))
    turn = annotator.next()
    annotator.answer(turn, "pos")
    assert verdicts(study) == {"0": ("pos", False, 1)}
    assert freshness.stored_result(study, "consensus").current
    annotator.answer(turn, "neg")
    assert not freshness.stored_result(study, "consensus").current
    assert verdicts(study) == {"0": ("neg", False, 1)}


def test_truth_informs_nothing_but_gold_and_rulings_win(make_study):
    truth = {"label": "neg"}
    study = make_study(
        [
            NewItem("t", "a", truth=truth),
            NewItem("g", "b", truth=truth, role="gold"),
            NewItem("r", "c"),
        ]
    )
    record_votes(study, [(key, name, "pos") for key in "tgr" for name in "abc"])
    record_votes(study, [("g", name, "neg") for name in "abc"])
    with changing(study):
        Ruling.objects.create(item=study.items.get(key="r"), question="label", value="neg")
    assert {key: found[0] for key, found in verdicts(study).items()} == {
        "t": "pos",
        "g": "neg",
        "r": "neg",
    }


def test_consensus_can_be_deleted_and_rebuilt(make_study):
    study = make_study(4)
    record_votes(study, [(str(n % 4), f"a{n % 3}", ["pos", "neg"][n % 5 == 0]) for n in range(12)])
    before = verdicts(study)
    study.verdicts.all().delete()
    study.results.all().delete()
    assert verdicts(study) == before


def test_a_large_study_keeps_exact_labels_and_nearly_exact_confidence(make_study, monkeypatch):
    monkeypatch.setattr(refresh, "LARGE_STUDY", 0)
    study = make_study(60)
    votes = [
        (str(n), f"a{k}", ["pos", "neg"][(n + (n % 7 == k)) % 2])
        for n in range(60)
        for k in range(3)
    ]
    for some in (votes[:-6], votes, [("0", f"a{k}", "neg") for k in range(3)]):
        record_votes(study, some)
        labels = verdicts(study)
    kept = dict(study.verdicts.values_list("item", "confidence"))
    study.verdicts.all().delete()
    study.results.all().delete()
    assert verdicts(study) == labels
    assert dict(study.verdicts.values_list("item", "confidence")) == pytest.approx(kept, abs=0.0051)


def test_a_result_that_stays_stale_is_a_503_with_retry_after(make_study, api, monkeypatch):
    monkeypatch.setattr(freshness, "PATIENCE_SECONDS", 0.1)
    reply = api.get(f"/api/v1/studies/{make_study().slug}/lexicon/")
    assert (reply.status_code, reply["Retry-After"]) == (503, "5")

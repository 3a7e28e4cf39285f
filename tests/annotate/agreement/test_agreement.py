import pytest

from annotate.queue.models import Answer
from tests.support.studies import LABEL, record_votes, run_jobs


@pytest.fixture
def report(api):
    def fetch(study):
        run_jobs("consensus", "agreement")
        return api.get(f"/api/v1/studies/{study.slug}/agreement/").json()

    return fetch


def test_annotators_go_by_their_pseudonyms(make_study, report):
    study = make_study(4)
    record_votes(study, [(str(n), who, ["pos", "neg"][n % 2]) for n in range(4) for who in "ab"])
    found = report(study)
    assert (found["alpha"], found["basis"]) == (1, "all votes")
    assert set(found["per_annotator"]) == {m.pseudonym for m in study.members.exclude(name="")}


def test_votes_that_adaptive_voting_chose_stay_out_of_the_headline(make_study, report):
    study = make_study(4, questions=[LABEL], target_confidence=0.9)
    record_votes(study, [(str(n), who, ["pos", "neg"][n % 2]) for n in range(4) for who in "ab"])
    record_votes(study, [("0", "c", "neg")])
    study.answers.filter(member__name="c").update(source=Answer.Source.TASK)
    found = report(study)
    assert (found["alpha"], found["basis"], found["counts"]["votes"]) == (1, "overlap sample", 8)

"""An import writes in brief turns, and one that is cut short loses and doubles nothing."""

import pytest
from django.db import OperationalError

from annotate.imports import turns, writing
from annotate.studies.models import Study
from mlcore.errors import InputError
from moodcrowd.jobs.models import Job
from moodcrowd.jobs.running import requeue_orphans
from tests.support.exchange import exported, import_file, send_file, study_from
from tests.support.studies import run_jobs

ROWS = [(str(n), f"text {n}", who, "pos" if n % 2 else "neg") for n in range(30) for who in "abc"]
FILE = "item,text,annotator,label\n" + "".join(",".join(row) + "\n" for row in ROWS)


class Killed(BaseException):
    pass


@pytest.fixture
def in_the_third_turn(monkeypatch):
    """Arranges for something to happen once, after two turns of rows have been stored."""
    monkeypatch.setattr(turns, "WORK_A_TURN", 20)
    monkeypatch.setattr(turns, "LONGEST_TURN", 1)
    add, calls = writing.Writer.add, []

    def arrange(event):
        def interrupted(writer, rows):
            add(writer, rows)
            calls.append(rows)
            if len(calls) == 3:
                event()

        monkeypatch.setattr(writing.Writer, "add", interrupted)

    return arrange


def raising(error):
    def event():
        raise error

    return event


def restart_worker():
    job = Job.objects.get(state="running")
    requeue_orphans(job.key)
    run_jobs(job.kind)
    job.refresh_from_db()
    return job


def assert_whole(api, study):
    study.refresh_from_db()
    votes = [(row["item"], row["label"]) for row in exported(api, study, "votes.csv")]
    assert votes == [(item, label) for item, _, _, label in ROWS]
    assert list(study.items.values_list("answered", flat=True)) == [3] * 30
    assert (study.task_count, study.answers.count()) == (30, 90)


def test_an_import_that_is_cut_short_goes_on_where_it_stopped(api, make_study, in_the_third_turn):
    study = make_study(0)
    in_the_third_turn(raising(OperationalError()))
    with pytest.raises(OperationalError):
        send_file(api, study, FILE)
    assert list(study.items.values_list("answered", flat=True)) == [3] * 10
    result = restart_worker().result
    assert (result["votes"], result["known_votes"]) == (60, 30)
    assert "interrupted" in result["notes"][-1]
    assert_whole(api, study)


def test_a_failed_import_says_what_is_stored_and_can_be_sent_again(
    api, pages, make_study, in_the_third_turn
):
    study = make_study(0)
    in_the_third_turn(raising(InputError("No.")))
    assert send_file(api, study, FILE)["state"] == "failed"
    assert "Part of the file is stored" in pages.get(f"/studies/{study.slug}/imports/").text
    import_file(api, study, FILE)
    assert_whole(api, study)


def test_an_import_that_has_begun_to_store_is_not_cancelled_halfway(
    api, make_study, in_the_third_turn
):
    study = make_study(0)
    in_the_third_turn(lambda: Job.objects.update(cancel_requested=True))
    import_file(api, study, FILE)
    assert_whole(api, study)


def test_a_file_is_shuffled_as_a_whole(api, make_study, in_the_third_turn):
    study = make_study(0, shuffle=True)
    import_file(api, study, "text\n" + "".join(f"text {n}\n" for n in range(200)))
    line = list(study.items.order_by("position").values_list("text", flat=True))
    assert len({int(text.split()[1]) // 20 for text in line[:20]}) > 3


def test_a_killed_import_of_a_new_study_leaves_one_study(api, in_the_third_turn, monkeypatch):
    in_the_third_turn(raising(Killed()))
    with monkeypatch.context() as no_last_words:
        no_last_words.setattr("annotate.imports.running.delete_study", lambda study: None)
        with pytest.raises(Killed):
            study_from(api, FILE, slug="moved")
    assert restart_worker().result["study"] == "moved"
    assert_whole(api, Study.objects.get())

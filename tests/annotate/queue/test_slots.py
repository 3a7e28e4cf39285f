"""No item gets more leases than its cap, and none is left short."""

import time

import pytest
from django.db.models import Count

from annotate.items.actions import NewItem, add_items
from annotate.queue.models import Answer, Lease
from annotate.studies.actions import update_study
from tests.support.studies import Annotator, at_once, record_votes

DONE, WAIT = {"state": "done"}, {"state": "wait"}


def let_leases_expire():
    Lease.objects.update(expires_at=time.time() - 1)


def work_until_done(annotator):
    for _ in range(2000):
        if annotator.work()[1] == DONE:
            return
        time.sleep(0.02)
    raise AssertionError("never told that the work is done")


@pytest.mark.django_db(transaction=True)
def test_32_annotators_at_once_give_every_item_exactly_its_cap(make_study):
    study = make_study(60, votes_per_item=3)
    crowd = [Annotator(study) for _ in range(32)]
    at_once(*(lambda annotator=annotator: work_until_done(annotator) for annotator in crowd))
    items = study.items.annotate(stored=Count("answers"))
    assert set(items.values_list("stored", "answered", "leased")) == {(3, 3, 0)}
    assert not study.answers.filter(surplus=True).exists()


def test_an_annotator_sees_each_item_once_and_is_then_done(make_study):
    seen, last = Annotator(make_study(5)).work()
    assert seen == [f"text number {number}" for number in range(5)]
    assert last == DONE


def test_next_repeats_an_open_lease(make_study):
    annotator = Annotator(make_study())
    assert annotator.next() == annotator.next()


def test_whoever_asks_while_an_item_is_held_waits_and_then_gets_it(make_study):
    study = make_study(1, votes_per_item=1)
    leaver, patient = Annotator(study), Annotator(study)
    leaver.next()
    assert patient.next() == WAIT
    let_leases_expire()
    assert patient.work() == (["text number 0"], DONE)


def test_an_item_that_returns_behind_the_cursor_is_still_found(make_study):
    study = make_study(4, votes_per_item=1)
    leaver, worker = Annotator(study), Annotator(study)
    leaver.next()
    assert worker.work()[1] == WAIT
    let_leases_expire()
    assert worker.work() == (["text number 0"], DONE)


@pytest.mark.parametrize("rival_answers", [True, False])
def test_a_late_answer_is_kept_as_surplus_once_its_slot_is_gone(make_study, rival_answers):
    study = make_study(1, votes_per_item=1)
    late, rival = Annotator(study), Annotator(study)
    turn = late.next()
    let_leases_expire()
    rival.work() if rival_answers else rival.next()
    reply = late.answer(turn)
    assert (reply.status_code, reply.json()["surplus"]) == (201, True)
    assert Answer.objects.counted().filter(member=late.member).get().surplus


def test_a_late_answer_fills_its_slot_if_nobody_took_it(make_study):
    study = make_study(2, votes_per_item=1)
    late, other = Annotator(study), Annotator(study)
    turn = late.next()
    let_leases_expire()
    update_study(study, status="paused")
    other.next()
    assert "surplus" not in late.answer(turn).json()
    update_study(study, status="open")
    assert other.work() == (["text number 1"], DONE)


@pytest.mark.parametrize("call", ["skips", "flags"])
def test_a_passed_item_goes_to_others_and_never_back_to_the_passer(make_study, call):
    study = make_study(2, votes_per_item=1)
    passer = Annotator(study)
    reply = passer.post(call, lease=(turn := passer.next())["lease"], reason="garbled")
    assert passer.answer(turn).status_code == 400
    assert (reply.status_code, reply.json()["next"]["item"]["text"]) == (201, "text number 1")
    assert passer.work()[1] == DONE
    assert Annotator(study).work() == (["text number 0"], DONE)


def test_raising_votes_reopens_items_and_lowering_finishes_them(make_study):
    study = make_study(2, votes_per_item=1)
    Annotator(study).work()
    second = Annotator(study)
    assert second.next() == DONE
    update_study(study, votes_per_item=3)
    add_items(study, [NewItem("later", "a later text")])
    assert set(study.items.values_list("cap", flat=True)) == {3}
    assert len(second.work()[0]) == 3
    update_study(study, votes_per_item=1)
    assert Annotator(study).next() == DONE


def test_imported_answers_fill_slots_and_may_exceed_the_cap(make_study):
    study = make_study(3, votes_per_item=2)
    record_votes(study, [("0", name, "pos") for name in "abc"] + [("1", "a", "neg")])
    assert Annotator(study, "a").work() == (["text number 2"], DONE)
    assert Annotator(study).work() == (["text number 1", "text number 2"], DONE)


def test_priority_goes_before_the_line(make_study):
    study = make_study(4)
    study.items.filter(key="3").update(priority=9)
    study.items.filter(key="1").update(priority=2)
    assert [text[-1] for text in Annotator(study).work()[0]] == ["3", "1", "0", "2"]


@pytest.mark.parametrize(
    ("status", "state"), [("draft", "wait"), ("paused", "wait"), ("closed", "done")]
)
def test_only_an_open_study_hands_out_work(make_study, status, state):
    assert Annotator(make_study(status=status)).next() == {"state": state, "reason": status}


def test_an_annotator_stops_at_their_quota(make_study):
    seen, last = Annotator(make_study(5, quota=2)).work()
    assert (len(seen), last) == (2, {"state": "done", "reason": "quota"})


@pytest.mark.django_db(transaction=True)
def test_no_crowd_overruns_a_budget(make_study):
    study = make_study(40, budget=25)
    crowd = [Annotator(study) for _ in range(8)]
    at_once(*(annotator.work for annotator in crowd))
    assert study.answers.count() == 25
    assert crowd[0].next() == {"state": "done", "reason": "budget"}
    update_study(study, budget=27)
    assert len(crowd[0].work()[0]) == 2

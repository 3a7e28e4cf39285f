"""Walks every address of a study, so that a new view is covered the day it is added."""

import re

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import URLResolver, get_resolver

from annotate.people.actions import add_token_holder
from annotate.studies.actions import create_study
from moodcrowd.accounts.actions import issue_token
from tests.support.studies import LABEL, Annotator, client_with

METHODS = ("get", "post", "put", "patch", "delete")
# All that an annotator may reach: their own work, and the games.
ANNOTATORS = re.compile(
    r"/studies/secret/(|next/|answers/|skips/|flags/|me/|consent/|leases/.*|task/|welcome/|play/.*)$"
)


def routes(patterns, prefix="/"):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def addresses():
    for route in routes(get_resolver().url_patterns):
        if "studies/<slug:slug>/" in route:
            route = route.replace("<slug:slug>", "secret")
            yield re.sub(r"<(int:)?[^>]+>", lambda found: "1" if found[1] else "csv", route)


def outcomes(client, only=lambda address: True, methods=METHODS):
    return {
        (method, address): getattr(client, method)(address)
        for address in filter(only, addresses())
        for method in methods
    }


def let_in(replies, refusals):
    def refused(reply):
        sent_to_sign_in = reply.get("Location", "").startswith("/accounts/login/")
        return sent_to_sign_in or reply.status_code in (*refusals, 405)

    return [call for call, reply in replies.items() if not refused(reply)]


@pytest.fixture
def study(make_study):
    return make_study(slug="secret")


def is_api(address):
    return address.startswith("/api/")


def test_a_visitor_gets_nothing(study):
    assert len(list(addresses())) > 40
    assert not let_in(outcomes(Client()), [401])


def test_the_owner_of_another_study_cannot_tell_that_it_exists(study):
    stranger, browser = User.objects.create_user("stranger"), Client()
    create_study(stranger, title="Theirs", questions=[LABEL])
    browser.force_login(stranger)
    assert not let_in(outcomes(browser), [404])
    listed = client_with(issue_token(stranger, "tests")).get("/api/v1/studies/").json()
    assert [entry["slug"] for entry in listed["results"]] == ["theirs"]


def test_a_token_of_another_study_gets_nothing(study, make_study):
    assert not let_in(outcomes(Annotator(make_study()).client, is_api), [404])


def test_an_annotator_reaches_only_their_own_work(study):
    annotator, browser = Annotator(study), Client()
    browser.get(annotator.member.personal_path)
    assert not let_in(outcomes(browser, lambda address: not ANNOTATORS.search(address)), [401, 403])
    assert annotator.client.get("/api/v1/studies/").status_code in (401, 403)
    assert annotator.client.patch(annotator.base, {"title": "Mine"}).status_code == 403


def test_a_read_only_token_changes_nothing(study):
    reader = client_with(add_token_holder(study, "nightly", "reader").token)
    assert not let_in(outcomes(reader, is_api, METHODS[1:]), [403])
    assert reader.get("/api/v1/studies/secret/progress/").json()["items"] == 3
    assert reader.get("/api/v1/studies/secret/annotators/").status_code == 403


def test_no_address_breaks_for_an_owner_who_sends_nothing(study, pages, monkeypatch):
    monkeypatch.setattr("moodcrowd.jobs.waiting.PATIENCE_SECONDS", 0)
    assert all(reply.status_code != 500 for reply in outcomes(pages).values())

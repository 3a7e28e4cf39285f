"""The pages that bring an annotator from a link to their first item."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _

from annotate.people.actions import start
from annotate.people.invites import JOINS_PER_MINUTE, join, participant_in
from annotate.people.language import in_annotators_language
from annotate.people.models import Invite, Member, Role
from annotate.studies.access import ANNOTATE, cookie_name, remember, study_page
from annotate.studies.models import Study
from mlcore.errors import InputError
from moodcrowd.web.errors import explain
from moodcrowd.web.rates import limit_rate


def join_page(request: HttpRequest, code: str) -> HttpResponse:
    """Only its button joins, so that a mail scanner cannot use up a single-use link."""
    if (invite := Invite.objects.select_related("study").filter(code=code).first()) is None:
        return unknown_link(request)
    study = invite.study
    query = request.GET.dict()
    participant = participant_in(query) if invite.needs_participant else ""
    token = request.COOKIES.get(cookie_name(study.slug), "")
    returning = study.members.filter(token=token).first() if token.isalnum() else None
    if returning and is_own_link(returning, invite, participant):
        return onward(request, study)
    with in_annotators_language(request, study):
        if not invite.active:
            return explain(request, _("This link has been used or withdrawn."), 410)
        context: dict[str, Any] = {"asks_participant": invite.needs_participant and not participant}
        if request.method == "POST":
            limit_rate(request, "join", per_minute=JOINS_PER_MINUTE)
            try:
                require_consent(request, study)
                member = join(invite, participant or request.POST.get("participant", ""), query)
            except InputError as error:
                context["error"] = str(error)
            else:
                start(member, consents=True)
                return remember(request, onward(request, study), member)
        return render(request, "people/welcome.html", {"study": study, **context})


def unknown_link(request: HttpRequest) -> HttpResponse:
    with translation.override(translation.get_language_from_request(request)):
        advice = _("This link does not work. Check that you have all of it, or ask for a new one.")
        return explain(request, advice, 404)


def onward(request: HttpRequest, study: Study) -> HttpResponse:
    """A link with `?play` leads to the games."""
    return redirect("play" if "play" in request.GET else "task", study.slug)


def is_own_link(member: Member, invite: Invite, participant: str) -> bool:
    """A shared device may bring someone new: by another's id, or by an unused single-use link."""
    if invite.kind == Invite.Kind.SINGLE:
        return member.invite_id == invite.pk
    if participant:
        return member.name.lower() == participant.lower()
    return member.invite_id == invite.pk or not invite.needs_participant


def require_consent(request: HttpRequest, study: Study) -> None:
    if study.consent and "consent" not in request.POST:
        raise InputError(_("Taking part needs your consent."))


def resume(request: HttpRequest, token: str) -> HttpResponse:
    if (member := Member.objects.filter(token=token, role=Role.ANNOTATOR).first()) is None:
        return unknown_link(request)
    return remember(request, onward(request, member.study), member)


@study_page(ANNOTATE)
def welcome(request: HttpRequest, member: Member) -> HttpResponse:
    with in_annotators_language(request, member.study):
        if request.method != "POST":
            return render(request, "people/welcome.html")
        start(member, consents="consent" in request.POST)
        return onward(request, member.study)

"""Links that let annotators in with no sign-up."""

import ipaddress
import re
import secrets
from collections.abc import Mapping
from typing import Literal
from urllib.parse import urlsplit

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate.people.models import Invite, Member, Role, new_secret
from annotate.studies.actions import update_study
from annotate.studies.models import Study
from mlcore.errors import InputError
from moodcrowd.web.navigation import public_link

MAX_INVITES_AT_ONCE = 1000
JOINS_PER_MINUTE = 600
PARTICIPANT_ID = re.compile(r"[\w.@+-]{1,100}")
PARTICIPANT_PARAMETERS = ("prolific_pid", "participant", "pid", "workerid")
PROLIFIC_PARAMETERS = ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")


def create_invites(study: Study, kind: Invite.Kind, count: int = 1) -> list[Invite]:
    """`count` single-use links, or the one link of another kind."""
    count = count if kind == Invite.Kind.SINGLE else 1
    if kind == Invite.Kind.PROLIFIC and not study.completion_code:  # Or nobody could be paid.
        update_study(study, completion_code=secrets.token_hex(4).upper())
    return Invite.objects.bulk_create(Invite(study=study, kind=kind) for _ in range(count))


def revoke_invite(invite: Invite) -> None:
    """Nobody else joins by it. Those who have joined carry on."""
    invite.active = False
    invite.save(update_fields=["active"])


def invite_link(request: HttpRequest, invite: Invite) -> str:
    link = public_link(request, invite.path)
    if invite.kind == Invite.Kind.PROLIFIC:
        return link + "?" + "&".join(f"{name}={{{{%{name}%}}}}" for name in PROLIFIC_PARAMETERS)
    return link


def reach_of_links(request: HttpRequest) -> Literal["computer", "network", "anywhere"]:
    """Who can open the links that the site hands out, as far as their host name tells."""
    host = urlsplit(public_link(request, "/")).hostname or ""
    try:
        address = ipaddress.ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        return "network" if "." not in host or host.endswith(".local") else "anywhere"
    if address.is_loopback or address.is_unspecified:
        return "computer"
    return "anywhere" if address.is_global else "network"


def participant_in(query: Mapping[str, str]) -> str:
    """The id that a crowd platform put in the link. An unfilled placeholder is none."""
    given = {name.lower(): value for name, value in query.items()}
    ids = (given.get(name, "") for name in PARTICIPANT_PARAMETERS)
    return next(filter(PARTICIPANT_ID.fullmatch, ids), "")


def join(invite: Invite, participant: str = "", query: Mapping[str, str] | None = None) -> Member:
    """Become an annotator. The same participant id is the same annotator, on any device."""
    with transaction.atomic():
        usable = Invite.objects.filter(pk=invite.pk, active=True)
        if not (usable.update(active=False) if invite.kind == Invite.Kind.SINGLE else usable):
            raise InputError(_("This link has been used or withdrawn."))
        if invite.study.status == Study.Status.CLOSED:
            raise InputError(_("This study is closed."))
        if invite.needs_participant:
            return join_as_participant(invite, participant.strip(), query or {})
        return invite.study.members.create(invite=invite, token=new_secret())


def join_as_participant(invite: Invite, participant: str, query: Mapping[str, str]) -> Member:
    if not PARTICIPANT_ID.fullmatch(participant):
        raise InputError(_("Enter your participant id, with no spaces."), field="participant")
    origin = {name: query[name][:100] for name in PROLIFIC_PARAMETERS[1:] if name in query}
    members = invite.study.members
    known = members.filter(name__iexact=participant).values_list("name", flat=True).first()
    member, _created = members.get_or_create(
        name=known or participant, defaults={"invite": invite, "origin": origin}
    )
    # Someone who was given a personal link must not be reachable by their name.
    if member.role != Role.ANNOTATOR or (member.token and not member.invite_id):
        raise InputError(
            _("This id is taken. Use the link that you were sent."), field="participant"
        )
    member.token = member.token or new_secret()
    member.invite = member.invite or invite
    # An id is no password, so earlier answers are not shown to whoever types it.
    member.started_at = timezone.now()
    member.save(update_fields=["token", "invite", "started_at"])
    return member

"""The pilot's buttons, which are on a study's overview."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotate.people.models import Member
from annotate.pilot.actions import MOST_ITEMS, end_pilot, start_pilot
from annotate.studies.access import MANAGE, study_page
from moodcrowd.web.forms import cleaned


class StartForm(forms.Form):
    items = forms.IntegerField(min_value=1, max_value=MOST_ITEMS)


class EndForm(forms.Form):
    answers = forms.ChoiceField(choices=[("keep", "keep"), ("aside", "aside")])
    again = forms.IntegerField(min_value=0, max_value=MOST_ITEMS)


@require_POST
@study_page(MANAGE)
def start(request: HttpRequest, member: Member) -> HttpResponse:
    start_pilot(member.study, **cleaned(StartForm(request.POST)))
    return redirect(member.study)


@require_POST
@study_page(MANAGE)
def end(request: HttpRequest, member: Member) -> HttpResponse:
    form = cleaned(EndForm(request.POST))
    kept = end_pilot(member.study, keep_answers=form["answers"] == "keep", again=form["again"])
    outcome = "count as votes" if kept else "are set aside, and still on the payment sheet"
    messages.success(request, f"That pilot is over. Its answers {outcome}.")
    return redirect(member.study)

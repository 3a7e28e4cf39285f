from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotate.jobs.visibility import jobs_of
from moodcrowd.accounts.authentication import account_of
from moodcrowd.web.forms import errors_on, posted
from recommend.catalog.access import curator_page
from recommend.song_files.actions import MIDPOINT_HELP, name_column, request_import
from recommend.song_files.jobs import IMPORT


class ImportForm(forms.Form):
    midpoint = forms.FloatField(required=False, help_text=MIDPOINT_HELP)


@curator_page
def import_songs(request: HttpRequest) -> HttpResponse:
    form, user = ImportForm(posted(request)), account_of(request)
    if form.is_valid():
        with errors_on(form):
            request_import(user, request.FILES.getlist("file"), **form.cleaned_data)
            return redirect("import-songs")
    jobs = jobs_of(user).filter(kind=IMPORT.name)[:5]
    return render(request, "catalog/import.html", {"form": form, "jobs": jobs})


@curator_page
@require_POST
def answer(request: HttpRequest, pk: int) -> HttpResponse:
    user = account_of(request)
    job = get_object_or_404(jobs_of(user), kind=IMPORT.name, pk=pk)
    name_column(job, user, request.POST.get("column", ""))
    return redirect("import-songs")

from django.urls import path

from annotate.lexicon import api, pages
from annotate.lexicon.entries import lexicon_questions
from annotate.studies.tabs import Tab

PAGES = [path("studies/<slug:slug>/lexicon/", pages.lexicon, name="lexicon")]
API = [path("studies/<slug:slug>/lexicon/", api.Lexicon.as_view())]
TABS = [Tab(80, "Lexicon", "lexicon", shown=lambda study: bool(lexicon_questions(study)))]

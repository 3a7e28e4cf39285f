from django.urls import path

from annotate.overview import pages
from annotate.studies.tabs import Tab

PAGES = [path("studies/<slug:slug>/", pages.overview, name="study")]
TABS = [Tab(0, "Overview", "study")]

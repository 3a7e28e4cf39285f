from django.urls import path

from annotate.agreement import api, pages
from annotate.studies.tabs import Tab

PAGES = [path("studies/<slug:slug>/agreement/", pages.agreement, name="agreement")]
API = [path("studies/<slug:slug>/agreement/", api.Agreement.as_view())]
TABS = [Tab(50, "Agreement", "agreement")]

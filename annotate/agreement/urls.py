from django.urls import path

from annotate.agreement import api

API = [path("studies/<slug:slug>/agreement/", api.Agreement.as_view())]

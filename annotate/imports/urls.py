from django.urls import path

from annotate.imports import api

API = [path("studies/<slug:slug>/imports/", api.Imports.as_view())]

"""Every feature's `urls.py` adds its `PAGES` and its `API`."""

from django.urls import include, path

from moodcrowd.features import collect

urlpatterns = [
    path("api/v1/", include((collect("urls", "API"), "api"))),
    *collect("urls", "PAGES"),
]

handler404 = "moodcrowd.web.errors.not_found"

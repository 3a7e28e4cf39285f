from django.urls import path

from recommend.datasets.views import Export, download

PAGES = [path("music/export/", download, name="export-tracks")]
API = [path("music/export/<slug:table>.<slug:extension>", Export.as_view())]

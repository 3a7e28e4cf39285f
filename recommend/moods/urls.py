from django.urls import path

from recommend.catalog.tabs import MusicTab
from recommend.moods import api, pages

PAGES = [
    path("music/moods/", pages.moods, name="moods"),
    path("music/moods/again/", pages.again, name="relabel"),
    path("music/moods/<slug:key>/remove/", pages.remove, name="remove-source"),
    path("music/tags/", pages.tags, name="music-tags"),
    path("music/compare/", pages.comparison, name="compare-sources"),
]
API = [
    path("music/moods/", api.Moods.as_view()),
    path("music/settings/", api.Settings.as_view()),
    path("music/sources/", api.Sources.as_view()),
    path("music/sources/<slug:key>/", api.OneSource.as_view()),
    path("music/comparison/", api.Comparison.as_view()),
]
MUSIC_TABS = [
    MusicTab(2, "Moods", "moods"),
    MusicTab(4, "Tags", "music-tags"),
    MusicTab(3, "Compare", "compare-sources"),
]

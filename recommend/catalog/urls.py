from django.urls import path

from moodcrowd.web.navigation import Section
from recommend.catalog import api, pages
from recommend.catalog.tabs import MusicTab

PAGES = [
    path("music/", pages.tracks, name="tracks"),
    path("music/tracks/<int:pk>/", pages.track, name="track"),
]
API = [path("music/tracks/<int:pk>/audio/", api.TrackAudio.as_view(), name="track-audio")]
SECTIONS = [Section(20, "Music", "tracks")]
MUSIC_TABS = [MusicTab(0, "Tracks", "tracks")]

import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.moods.song_key import artist_key, song_key, title_key


@pytest.mark.parametrize(
    "spellings",
    [
        ("Beyoncé", "BEYONCE", " beyonce ", "Beyoncé feat. Jay-Z", "Beyonce ft Jay Z"),
        ("The Beatles", "Beatles", "Beatles, The", "the_beatles"),
        ("AC/DC", "ACDC", "AC-DC", "ＡＣ／ＤＣ"),
        ("Guns N' Roses", "Guns and Roses", "Guns &amp; Roses", "Guns ’n’ Roses"),
        ("Florence + the Machine", "Florence & The Machine"),
        ("Röyksopp", "Røyksopp", "Royksopp"),
        ("Ke$ha", "Kesha"),
        ("P!nk", "Pink"),
        ("10,000 Maniacs", "10000 Maniacs"),
        ("Little Feat", "Little Feat featuring Bonnie Raitt", "Little Feat feat. Bonnie Raitt"),
        ("Blink-182", "blink 182", "Blink-182 ft. Robert Smith"),
    ],
)
def test_spellings_of_an_artist_merge(spellings):
    assert len({artist_key(name) for name in spellings}) == 1


@pytest.mark.parametrize(
    "spellings",
    [
        (
            "Stan",
            "Stan (feat. Dido)",
            "Stan [Ft. Dido]",
            "Stan - feat. Dido",
            "Stan featuring Dido",
        ),
        ("Stan (Live)", "Stan feat. Dido (Live)", "Stan (feat. Dido) - Live"),
        ("Don't Stop", "Dont Stop!", "DON’T  STOP", "Don´t Stop"),
        ("Help!", "Help! - Remastered 2009", "Help (2009 Digital Remaster)", "Help [LP Version]"),
        ("Tryin' to Get Home", "Trying to Get Home", "Tryin to get home"),
        ("The Wall, Pt. 2", "The Wall (Part II)", "the wall part 2"),
        ("Straße", "STRASSE"),
        ("Ёлка", "елка"),
    ],
)
def test_spellings_of_a_title_merge(spellings):
    assert len({title_key(title) for title in spellings}) == 1


@pytest.mark.parametrize(
    "titles",
    [
        ("The Wall, Part 1", "The Wall, Part 2", "The Wall", "Wall"),
        ("Hurt", "Hurt (Live)", "Hurt (Remix)", "Hurt (Reprise)", "Hurt (With You)", "Hurts"),
        ("Hurt", "Hurt (Live Album Version)"),
        ("No Small Feat", "No Small", "A Feat of Clay", "A"),
        ("50 Ft Queenie", "50 Ft Woman", "Six Ft. Under", "Six Ft. Tall"),
        ("Back to Ft. Worth", "Back to Ft. Wayne", "Left Behind", "Le"),
        ("Sing", "Sin"),
        ("1.5", "15"),
        ("Prelude in C# Minor", "Prelude in C Minor", "Prelude in C♭ Minor"),
        ("晴天", "雨天", "かき", "かぎ", "мой", "мои", "दिल", "दाल"),
        ("?", "!!!", "...", "÷", "+", "I ♥ You", "I You", ""),
    ],
)
def test_different_songs_stay_apart(titles):
    assert len({title_key(title) for title in titles}) == len(titles)


def test_a_cover_is_another_song_and_names_do_not_run_together():
    assert song_key("Johnny Cash", "Hurt") != song_key("Nine Inch Nails", "Hurt")
    assert song_key("Air", "port") != song_key("Airport", "")


@given(st.text(), st.text())
def test_the_key_ignores_padding_and_unicode_form(artist, title):
    key = song_key(artist, title)
    assert key == song_key(f" {artist} ", unicodedata.normalize("NFD", title))
    assert key.count("|") == 1


def test_what_web_processes_use_loads_no_array_library():
    code = (
        "import sys, mlcore.affect.zones\n"
        "from mlcore.moods import agreement, balance, folksonomy, rules, song_key\n"
        "assert not {'numpy', 'pandas'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

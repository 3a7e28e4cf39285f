import gzip
import json
import zipfile
from collections import Counter

import pytest

from mlcore.errors import InputError
from mlcore.moods.rules import RULES
from mlcore.moods.tags.dumps import read_tag_dump
from mlcore.moods.tags.tracks import Track

RECORDS = [
    {"artist": "Björk", "similars": [["T9", 0.5]], "tags": [["Sad", "100"], ["00s", "0"]]}
    | {"track_id": "T1", "title": "NA"},
    {"artist": "Low", "similars": [], "tags": [], "track_id": "007", "title": "Words, Again"},
]
TRACKS = [
    Track("T1", "Björk", "NA", [("sad", 100), ("00s", 0)]),
    Track("007", "Low", "Words, Again", []),
]
TABLE = (
    "track_id,artist,title,tag,weight\n"
    'T1,Björk,NA,Sad,100\n007,Low,"Words, Again",,\nT1,Björk,NA,00s,0\nT1,Björk,NA,sad,3\n'
)
LINES = "\n\n".join(map(json.dumps, RECORDS))
MEMBERS = {f"A/{at}.json": json.dumps(record) for at, record in enumerate(RECORDS)}
HETREC = {
    "artists.dat": 'id\tname\turl\n1\t"Weird Al" Yankovic\tu\n2\tLow\tu\n',
    "tags.dat": "tagID\ttagValue\n7\tfun\n8\tsad\n",
    "user_taggedartists.dat": "userID\tartistID\ttagID\n1\t1\t8\n1\t1\t7\n2\t1\t7\n2\t3\t8\n",
}


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("tags.csv", TABLE.encode()),
        ("tags.txt", TABLE.encode("utf-16")),
        ("tags.jsonl", LINES.encode()),
        ("tags.jsonl.gz", gzip.compress(LINES.encode())),
        ("tags.json", json.dumps(RECORDS, indent=2).encode("utf-8-sig")),
        ("upload", json.dumps(RECORDS).encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_form_of_a_dump_gives_the_same_tracks(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert list(read_tag_dump(tmp_path / name)) == TRACKS


def test_records_are_read_from_a_zip_a_folder_or_one_file(tmp_path):
    path = zipped(tmp_path / "dump.zip", MEMBERS | {"__MACOSX/A/._0.json": "\0", "README": "hi"})
    zipfile.ZipFile(path).extractall(tmp_path / "folder")
    assert list(read_tag_dump(path)) == list(read_tag_dump(tmp_path / "folder")) == TRACKS
    assert list(read_tag_dump(tmp_path / "folder/A/0.json")) == TRACKS[:1]


def test_hetrec_gives_artists_with_tags_weighted_by_users(tmp_path):
    path = zipped(tmp_path / "hetrec.zip", {f"2k/{name}": text for name, text in HETREC.items()})
    zipfile.ZipFile(path).extractall(tmp_path)
    for given in (path, tmp_path / "2k", tmp_path / "2k/user_taggedartists.dat"):
        assert list(read_tag_dump(given)) == [
            Track("1", '"Weird Al" Yankovic', "", [("fun", 2), ("sad", 1)]),
            Track("3", "", "", [("sad", 1)]),
        ]


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"a.jsonl": LINES + '\n{"tags": ['}, "a.jsonl, line 4: not valid JSON"),
        ({"a.json": '{"tags": []}'}, "track_id is missing"),
        ({"a.json": '{"track_id": "T"}'}, "no list of tags"),
        ({"a.json": '{"track_id": "T", "tags": [["sad", "much"]]}'}, "weight of 'sad'"),
        ({"a.json": '{"track_id": "T", "tags": [5]}'}, "not of the form"),
        ({"a.json": '{"track_id": "T", "tags": []}'}, "holds no tags"),
        ({"a.json": " " * 40_000_000}, "times its size"),
        ({"user_taggedartists.dat": HETREC["user_taggedartists.dat"]}, "artists.dat is missing"),
        (HETREC | {"tags.dat": "tagID\ttagValue\n7\tfun\n"}, "the tag '8'"),
    ],
)
def test_a_bad_dump_is_refused_with_its_cause(tmp_path, members, cause):
    with pytest.raises(InputError, match=cause):
        read_tag_dump(zipped(tmp_path / "dump.zip", members))


def test_a_cut_zip_is_refused(tmp_path):
    path = zipped(tmp_path / "dump.zip", MEMBERS)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="damaged"):
        read_tag_dump(path)


def test_4q_keeps_twenty_of_the_real_tracks_and_none_is_sad(public_data):
    tracks = read_tag_dump(public_data / "music/lastfm_msd/lastfm_msd.csv.gz")
    labels = Counter(filter(None, tracks.labels(RULES["4q"])))
    assert (labels.total(), labels["sad"]) == (20, 0)


def test_the_real_hetrec_tables_join(public_data):
    tracks = read_tag_dump(public_data / "music/hetrec_lastfm")
    assert len(tracks) == 12_523
    assert next(track for track in tracks if track.artist == "Slayer").tags[0][0] == "thrash metal"

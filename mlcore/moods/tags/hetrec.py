"""HetRec 2011's Last.fm tables. They tag artists, so each artist is a track with no title.

A tag's weight is the number of users who gave it.
"""

import shutil
import tempfile
import zipfile
from pathlib import Path

import pandas as pd

from mlcore.errors import InputError
from mlcore.moods.tags.tracks import TaggedTracks
from mlcore.tables import Role, Shape, read_table

_TAGGINGS = "user_taggedartists"
_SHAPES = {
    _TAGGINGS: Shape(
        "HetRec taggings",
        tuple(Role(name, holds="id") for name in ("user_id", "artist_id", "tag_id")),
    ),
    "artists": Shape(
        "HetRec artists", (Role("artist_id", ("id",), "id"), Role("name", blank=True))
    ),
    "tags": Shape(
        "HetRec tags", (Role("tag_id", ("id",), "id"), Role("tag", ("tag_value",), blank=True))
    ),
}


def is_taggings(file_name: str) -> bool:
    return _table_name(file_name) == _TAGGINGS


def read_folder(folder: Path) -> TaggedTracks:
    taggings, artists, tags = (_read(folder, name) for name in _SHAPES)
    users = taggings.groupby(["artist_id", "tag_id"], sort=False)["user_id"].nunique()
    pairs = users.reset_index(name="weight")
    pairs["tag"] = pairs["tag_id"].map(dict(zip(tags["tag_id"], tags["tag"], strict=True)))
    if (unknown := pairs["tag"].isna()).any():
        tag_id = pairs["tag_id"][unknown.idxmax()]
        raise InputError(f"HetRec's taggings use the tag {tag_id!r}, which its tags file lacks.")
    # The published taggings name artists that the published list lacks. Those keep an empty name.
    names = dict(zip(artists["artist_id"], artists["name"], strict=True))
    return TaggedTracks.from_table(
        pairs.assign(track_id=pairs["artist_id"], artist=pairs["artist_id"].map(names))
    )


def read_zip(archive: zipfile.ZipFile) -> TaggedTracks:
    with tempfile.TemporaryDirectory() as folder:
        for member in archive.infolist():
            name = Path(member.filename).name
            if _table_name(name) in _SHAPES and not member.is_dir():
                with archive.open(member) as packed, Path(folder, name).open("wb") as file:
                    shutil.copyfileobj(packed, file)
        return read_folder(Path(folder))


def _read(folder: Path, name: str) -> pd.DataFrame:
    files = sorted(file for file in folder.glob("*") if _table_name(file.name) == name)
    if not files:
        raise InputError(
            f"HetRec's {name}.dat is missing: give the whole zip, or a folder with "
            "artists.dat, tags.dat and user_taggedartists.dat."
        )
    return read_table(files[0], _SHAPES[name])


def _table_name(file_name: str) -> str:
    return file_name.partition(".")[0].lower().removesuffix("-timestamps")

from pathlib import Path

import pytest

from mlcore.affect.norms import Norms
from mlcore.affect.wordnet import DEBIAN_FOLDER, expand
from mlcore.errors import InputError

NORMS = Norms.from_ratings([("happy", 8, 6), ("anger", 2, 7), ("ire", 4, 5), ("car", 6, 2)])
FILES = {
    "data.noun": "  1 A licence.\n"
    "00000001 12 n 03 anger 0 ire 0 bad_blood 0 000 | a feeling\n"
    "00000002 06 n 02 car 0 auto 0 000 | a thing\n",
    "data.verb": "",
    "data.adj": "00000003 00 a 02 happy 0 glad(p) 0 001 + 00000001 n 0101 | of a feeling\n"
    "00000004 00 s 02 happy 0 blithe 0 001 & 00000003 a 0000 | like it\n"
    "00000005 00 s 02 happy 0 apt 0 001 & 00000009 a 0000 | of a phrase\n",
}


def test_only_synonyms_in_senses_of_affect_gain_norms(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    happy = NORMS.points["happy"]
    added = {"bad blood": (-2, 1), "glad": happy, "blithe": happy}
    assert expand(NORMS, tmp_path).points == {**NORMS.points, **added}


def test_without_wordnet_the_error_says_how_to_get_it(tmp_path):
    with pytest.raises(InputError, match="apt install wordnet-base"):
        expand(NORMS, tmp_path)


@pytest.mark.skipif(not Path(DEBIAN_FOLDER).is_dir(), reason="wordnet-base is not installed")
def test_the_real_wordnet_is_read():
    expanded = expand(NORMS)
    assert expanded.score("choler").valence < 0
    assert expanded.score("automobile, well-chosen") is None

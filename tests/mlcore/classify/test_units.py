import pandas as pd
import pytest

from mlcore.classify import train
from mlcore.classify.examples import gather
from mlcore.classify.unit_lexicon import unit_finder

LEXICON = pd.DataFrame(
    {
        "term": ["Happy", "sad", "好", "难过", "贼", "odd", "odd"],
        "label": ["positive", "negative", "positive", "negative", "degree", "positive", "negative"],
    }
)


@pytest.fixture(scope="module")
def finder():
    return unit_finder(gather(list("abcd"), list("xyxy"), "choice", None, 0), LEXICON)


@pytest.mark.parametrize(
    ("text", "column", "sign"),
    [
        ("I am happy", 0, 1),
        ("I wasn't happy", 1, -1),
        ("so happy and odd", 2, 1),
        ("not very happy", 3, -1),
        ("not that I am happy", 0, 1),
        ("No. Sad", 4, -1),
        ("sad I am not", 5, 1),
        ("房间不好", 1, -1),
        ("我非常难过", 6, -1),
        ("不是很难过", 7, 1),
    ],
)
def test_unit_falls_in_one_of_eight_counts(finder, text, column, sign):
    assert finder.counts([text])[0].tolist() == [n == column for n in range(8)]
    assert finder.signs([text]).argmax() - 1 == sign


def test_rule_halves_and_doubles(finder):
    texts = ["slightly happy, sad", "very happy, sad", "happy, sad"]
    assert finder.signs(texts).argmax(axis=1).tolist() == [0, 2, 1]


def test_chinese_needs_no_lexicon_file():
    things = ["房间", "早餐", "服务", "位置", "大堂", "前台"]
    texts = [f"{thing}{verdict}" for thing in things for verdict in ("干净", "糟糕")]
    model = train(texts, ["pos", "neg"] * 6, model="s-vsm")
    assert model.predict(["浴室干净", "浴室糟糕"])["label"].tolist() == ["pos", "neg"]

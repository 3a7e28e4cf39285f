import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.aspects.polarity import polarity_name, span_scores
from mlcore.aspects.sentences import split_sentences


def score(text, term="food"):
    start = text.index(term)
    return span_scores(split_sentences(text), [(start, start + len(term))])[0]


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("The food is good.", "positive"),
        ("THE food ISN’T GOOD", "negative"),
        ("the food is n't very good", "negative"),
        ("The food is not bad.", "positive"),
        ("The food could not be better.", "positive"),
        ("The food is too sweet.", "negative"),
        ("The food came at six.", "neutral"),
        ("We ordered food. The view was wonderful.", "neutral"),
        ("Wonderful view, but bland food.", "negative"),
        ("The view is wonderful, but the food...", "negative"),
        ("Although the view is awful, the food is good.", "positive"),
        ("Not only a good view but also food.", "positive"),
        ("The food was bland, and the staff were lovely.", "negative"),
        ("No queue, good food.", "positive"),
    ],
)
def test_polarity_of_a_term(text, polarity):
    assert polarity_name(score(text)) == polarity


def test_intensifiers_scale_an_opinion():
    assert score("very good food") > score("good food") > score("slightly good food") > 0


@given(st.text("ab .!\n'-😀好", max_size=40))
def test_sentences_hold_every_visible_character_once_in_order(text):
    tokens = [token for sentence in split_sentences(text) for token in sentence]
    assert "".join(text[token.start : token.end] for token in tokens) == "".join(text.split())

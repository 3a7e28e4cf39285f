from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.text.tokens import marked_tokens, terms, tokenize


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Great!!!" (Really.)', ["great", "really"]),
        ("Don’t re-order 3.5 times", ["don't", "re-order", "3.5", "times"]),
        ("ok :-) #Happy @you <3", ["ok", ":-)", "#happy", "@you", "<3"]),
        ("fine👍🏽😀 👨‍👩‍👧", ["fine", "👍🏽", "😀", "👨‍👩‍👧"]),
        ("Cafe\u0301 STRASSE Straße", ["café", "strasse", "strasse"]),
        ("see http://a.example/x.", ["see", "http://a.example/x"]),
        ("Note:Delicious", ["note", "delicious"]),
        ("房间很干净wifi", ["房间", "很", "干净", "wifi"]),
        ("الطعام لذيذ!", ["الطعام", "لذيذ"]),
    ],
)
def test_terms_are_folded_words_without_punctuation(text, expected):
    assert terms(text) == expected


def test_offsets_are_code_points():
    assert tokenize("😀 a cat")[-1] == (4, 7, "cat")
    assert tokenize("😀房间很干净")[-1] == (4, 6, "干净")


def test_a_span_marks_every_token_that_it_touches():
    marked = marked_tokens(tokenize("very slow, not bad"), [[15, 18], [2, 10]])
    assert [token.term for token in marked] == ["very", "slow", "bad"]


@given(st.text())
def test_tokens_are_in_order_and_never_overlap(text):
    tokens = tokenize(text)
    assert all(0 <= token.start < token.end <= len(text) for token in tokens)
    assert all(left.end <= right.start for left, right in pairwise(tokens))

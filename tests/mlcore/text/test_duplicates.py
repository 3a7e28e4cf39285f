from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from mlcore.text.duplicates import near_duplicates

STORY = "We waited an hour for a table and then the soup came cold so we left without any dessert"


def test_a_text_repeats_another_despite_case_links_mentions_and_a_word():
    texts = [STORY, "Fine", f"RT @ann: {STORY.upper()}! https://example.org/a", f"{STORY} again"]
    assert near_duplicates(texts) == {2: 0, 3: 0}


def test_short_texts_that_differ_in_one_word_or_emoji_all_stay():
    texts = ["I like it", "I don't like it", "Well 😀", "Well 😡", "?", "!", "", "", "@ann", "@bo"]
    assert near_duplicates(texts) == {}


@given(st.lists(st.lists(st.sampled_from("abc"), min_size=1), max_size=20), st.floats(0.3, 1))
def test_the_index_finds_what_comparing_every_pair_finds(documents, threshold):
    pairs = [set(pairwise(["", *words, ""])) for words in documents]
    expected = {}
    for position, own in enumerate(pairs):
        for earlier, other in enumerate(pairs[:position]):
            if earlier not in expected and len(own & other) / len(own | other) >= threshold:
                expected.setdefault(position, earlier)
    assert near_duplicates(map(" ".join, documents), threshold=threshold) == expected

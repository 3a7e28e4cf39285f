import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mlcore.classify.features import Ngrams

documents = st.lists(st.lists(st.sampled_from(["a", "B", "b", "é", "!", "😀"]), max_size=6))


def grams(words):
    folded = [word.lower() for word in words]
    return {tuple(folded[i : i + n]) for n in (1, 2, 3) for i in range(len(folded) - n + 1)}


@given(documents, documents)
def test_texts_share_a_column_for_each_shared_ngram(known, new):
    ngrams = Ngrams("word", 1, 3)
    vocabulary, present = ngrams.learn(list(map(" ".join, known)), min_texts=1, most=999)
    shared = present @ ngrams.transform(list(map(" ".join, new)), vocabulary).T
    assert shared.toarray().tolist() == [[len(grams(a) & grams(b)) for b in new] for a in known]


def test_vocabulary_keeps_the_commonest():
    present = Ngrams("word", 1, 1).learn(["a b c", "a b", "a"], min_texts=1, most=2)[1]
    assert np.sort(present.sum(axis=0)).tolist() == [2, 3]


def test_hashes_in_stored_models_keep_their_meaning():
    views = (Ngrams("word", 2, 2), Ngrams("character", 6, 6))
    assert [view.learn(["Ok 😀"], min_texts=1, most=9)[0].tolist() for view in views] == [
        [711015737551],
        [2682650091847],
    ]

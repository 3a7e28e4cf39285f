import numpy as np
import pytest
from scipy import stats

from mlcore.errors import InputError
from mlcore.vectors.emotion.ratings import RatedRows
from mlcore.vectors.evaluation.analogies import solve_analogies
from mlcore.vectors.evaluation.classification import SetScore, compare_sets, difference
from mlcore.vectors.evaluation.emotional import emotional_similarity
from mlcore.vectors.evaluation.similarity import word_similarity
from mlcore.vectors.methods._cooccurrence import count_pairs
from mlcore.vectors.training import Settings
from mlcore.vectors.word_vectors import WordVectors


def test_pairs_count_by_distance_and_never_across_texts():
    words, counts = count_pairs([list("abc"), list("ca")], Settings(min_count=1, window=2))
    assert words == ["a", "c", "b"]
    assert counts.toarray().tolist() == [[0, 1.5, 1], [1.5, 0, 1], [1, 1, 0]]


def test_similarity_is_spearman_over_the_covered_pairs(vectors_of):
    vectors = vectors_of(a=[1, 0], b=[9, 1], c=[1, 1], d=[0, 1])
    pairs = [("A", "b", 9), ("a", "c", 1), ("a", "d", 2), ("a", "absent", 5)]
    result = word_similarity(vectors, pairs)
    assert (result.spearman, result.covered, result.pairs) == (pytest.approx(0.5), 3, 4)
    assert word_similarity(vectors, pairs[3:]).spearman is None


def test_an_analogy_is_never_answered_by_its_own_words(vectors_of):
    vectors = vectors_of(
        man=[1, 0, 0], woman=[9, 1, 0], king=[1, 0, 1], King=[9, 1, 9], queen=[1, 1, 1]
    )
    questions = ["man woman king queen", "king queen man king", "man woman boy girl"]
    result = solve_analogies(vectors, [question.split() for question in questions])
    assert (result.accuracy, result.covered, result.questions) == (0.5, 2, 3)


def test_opposite_neighbours_are_counted_for_untaught_words_only():
    # Two groups of eleven, so that a word's ten neighbours are the rest of its group.
    vectors = WordVectors(list(map(str, range(22))), np.eye(2, dtype=np.float32).repeat(11, axis=0))
    valence = np.array([9] * 8 + [1] * 3 + [1] * 8 + [9] * 3, np.float32)
    rated = RatedRows(np.arange(22), np.column_stack([valence, valence]))
    assert emotional_similarity(vectors, rated).opposite == pytest.approx((8 * 3 + 3 * 8) / 110)
    first = emotional_similarity(vectors, rated, taught=np.arange(1, 22))
    assert (first.opposite, first.words, first.pairs) == (0.3, 1, 10)
    assert first.divergence == pytest.approx(0.3 * 2 * stats.entropy([0.95, 0.05], [0.05, 0.95]))


def test_vectors_that_know_the_topics_beat_those_that_do_not(topics, topic_texts):
    words = [word for topic in topics for word in topic]
    sets = {
        "blind": WordVectors(words[::2], np.ones((24, 4), np.float32)),
        "knowing": WordVectors(words, np.eye(4, dtype=np.float32).repeat(12, axis=0)),
    }
    result = compare_sets(sets, topic_texts, list("abcd") * 50, trees=5)
    assert result.scores["knowing"].accuracy == 1
    assert result.scores["blind"].coverage == pytest.approx(0.5, abs=0.05)
    assert result.differences[0].gain > 0.5
    assert result.differences[0].significant
    with pytest.raises(InputError, match="Only 2 texts are labelled 'b'"):
        compare_sets(sets, topic_texts, ["a"] * 198 + ["b"] * 2)


def test_a_difference_that_only_the_plain_t_test_finds_is_not_significant():
    low, high = [0.70, 0.72, 0.71, 0.69, 0.70], [0.71, 0.75, 0.73, 0.695, 0.725]
    scores = {"low": SetScore(0, low, 1), "high": SetScore(0, high, 1)}
    found = difference(scores, "low", "high")
    assert found.p == pytest.approx(stats.ttest_rel(low, high).pvalue)
    assert found.p < 0.05 < found.corrected_p
    assert not found.significant
    assert difference(scores, "low", "low").p == 1

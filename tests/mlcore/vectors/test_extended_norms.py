import numpy as np

from mlcore.affect.norms import Norms
from mlcore.vectors.files.writing import norm_rows
from mlcore.vectors.word_vectors import Emotions, WordVectors


def test_extended_norms_keep_every_rating_and_add_only_words_that_carry_meaning():
    words = ["love", "gloom", "the", "Of", "loved", "<user>", "!", "x", "i'm", "bliss", "खुशी"]
    values = np.array([[8, 6], [2, 3]] + [[5, 4]] * 9, np.float32)
    emotions = Emotions(values, np.arange(len(words)) < 2)
    vectors = WordVectors(words, np.ones((len(words), 2), np.float32), emotions)

    rows = norm_rows(vectors, [("love", 8, 6), ("gloom", 2, 3), ("dread", 2, 7)])

    rated = {word: is_rated for word, _, _, is_rated in rows}
    assert rated == {"love": True, "gloom": True, "dread": True, "bliss": False, "खुशी": False}
    norms = Norms.from_ratings(row[:3] for row in rows)
    assert norms.score("The loved, of the!") == norms.score("love")

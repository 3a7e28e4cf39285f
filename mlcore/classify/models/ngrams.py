"""Ridge regression on word and character n-grams, scaled by naive Bayes (Wang and Manning 2012).

    importance = |log-count ratio| * idf² * highlight rate / mean highlight rate

Highlights act as a prior and not as a filter: a word that annotators mark whenever it occurs may
take a large weight on little evidence, and one that they pass over needs much more. Least squares
fits soft labels, several labels and numbers alike.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import regex
from scipy import sparse

from mlcore.classify.examples import Examples
from mlcore.classify.features import Ngrams
from mlcore.classify.fitting import Fitted, Settings, validation_folds
from mlcore.classify.parts.ngrams import Linear, NgramScorer
from mlcore.classify.tasks import CHOICE, REGRESSION, Array

PENALTY = 1.0
BIAS_VARIANCE = 0.1
SMOOTHING = 4
HIGHLIGHT_COUNTS_AS = 3
TOLERANCE = 0.01
LABELS_AT_ONCE = 8
# Beyond this much text, words have evidence enough, and characters cost four times as much.
MAX_CHARACTERS = 5_000_000
MAX_WEIGHTS = 8_000_000
# In a corpus this small, a word that occurs once is much of what there is to learn.
FEW_TEXTS = 2000


def fit(examples: Examples, settings: Settings) -> list[Fitted]:
    views = list(_views(examples))
    return [
        fit_view(view, examples, settings.between(number / len(views), (number + 1) / len(views)))
        for number, view in enumerate(views)
    ]


def _views(examples: Examples) -> Iterator[Ngrams]:
    yield Ngrams("word", 1, 3)
    if sum(map(len, examples.texts)) <= MAX_CHARACTERS:
        sample = "".join(text[:200] for text in examples.texts[:: len(examples) // 200 + 1])
        dense = len(regex.findall(r"[\p{Han}\p{Hangul}\p{Hiragana}]", sample)) > len(sample) / 4
        yield Ngrams("character", 1, 3) if dense else Ngrams("character", 2, 5)


def fit_view(ngrams: Ngrams, examples: Examples, settings: Settings) -> Fitted:
    vocabulary, present = ngrams.learn(
        examples.texts.tolist(),
        min_texts=1 if len(examples) < FEW_TEXTS else 2,
        most=MAX_WEIGHTS // len(examples.labels),
    )
    marked = _marked(ngrams, vocabulary, examples).multiply(present).tocsr()
    held_out = np.full(examples.targets.shape, np.nan)
    for held in validation_folds(examples, settings):
        linear = _learn(present[~held], marked[~held], examples.take(~held))
        held_out[held] = linear.apply(present[held])
    linear = _learn(present, marked, examples)
    part = NgramScorer(**vars(linear), **vars(ngrams), vocabulary=vocabulary)
    return Fitted(f"{ngrams.unit} n-grams", part, held_out)


def _marked(ngrams: Ngrams, vocabulary: Array, examples: Examples) -> Any:
    """Text x n-gram: the share of the text's annotators who highlighted it."""
    phrases = [phrase for found in examples.phrases for phrase in found]
    shares = np.array([s for found in examples.phrases for s in found.values()], dtype=np.float32)
    starts = np.cumsum([0, *map(len, examples.phrases)])
    owners = sparse.csr_array(
        (shares, np.arange(len(phrases)), starts), shape=(len(examples), len(phrases))
    )
    return (owners @ ngrams.transform(phrases, vocabulary)).minimum(1)


def _learn(present: Any, marked: Any, examples: Examples) -> Linear:
    mirrored = examples.task is CHOICE and len(examples.labels) == 2
    shares = examples.targets
    if examples.task is REGRESSION:
        shares = 0.5 + np.clip(shares / 4, -0.5, 0.5)
    shares, aims = shares[:, mirrored:].astype(np.float32), examples.aims[:, mirrored:]
    importance = _importance(present, marked, shares)
    solved = [
        _ridge(present, importance[:, columns], aims[:, columns])
        for start in range(0, aims.shape[1], LABELS_AT_ONCE)
        for columns in [slice(start, start + LABELS_AT_ONCE)]
    ]
    weights, bias = (np.hstack(pieces) for pieces in zip(*solved, strict=True))
    return Linear(weights, importance, bias, mirrored)


def _importance(present: Any, marked: Any, shares: Array) -> Array:
    ones = np.ones((len(shares), 1), dtype=np.float32)
    texts, marks = present.T @ ones, marked.T @ ones
    total = texts + HIGHLIGHT_COUNTS_AS * marks
    inside = present.T @ shares + HIGHLIGHT_COUNTS_AS * (marked.T @ shares)
    usual = np.clip(inside.sum(axis=0) / max(total.sum(), 1), 1e-4, 1 - 1e-4)
    outside = np.maximum(total - inside, 0)
    ratio = np.log((inside / usual + SMOOTHING) / (outside / (1 - usual) + SMOOTHING))
    importance = np.abs(ratio) * (np.log((1 + len(shares)) / (1 + texts)) + 1) ** 2
    if marks.any():
        # A text that nobody highlighted says nothing about which words go unmarked.
        chances = present.T @ (marked.sum(axis=1) > 0).astype(np.float32)[:, None]
        importance *= (marks * (chances.sum() / marks.sum()) + 1) / (chances + 1)
    return np.asarray(importance, dtype=np.float32)


def _ridge(present: Any, importance: Array, aims: Array) -> tuple[Array, Array]:
    """Conjugate gradients on the dual, with each label's own scaling of one shared matrix."""
    unit = 1 / np.sqrt(present @ importance + 1e-9)

    def weights(dual: Array) -> Array:
        return np.asarray(importance * (present.T @ (unit * dual)))

    dual, residual, direction = np.zeros_like(aims), aims.copy(), aims.copy()
    error = first_error = (residual**2).sum(axis=0)
    for _ in range(100):
        if (error <= TOLERANCE**2 * first_error).all():
            break
        image = unit * (present @ weights(direction)) + PENALTY * direction
        image += BIAS_VARIANCE * direction.sum(axis=0)
        step = error / ((direction * image).sum(axis=0) + 1e-20)
        dual += step * direction
        residual -= step * image
        previous, error = error, (residual**2).sum(axis=0)
        direction = residual + error / (previous + 1e-20) * direction
    return weights(dual), BIAS_VARIANCE * dual.sum(axis=0)

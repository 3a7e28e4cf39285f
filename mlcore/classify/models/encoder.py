"""Ridge regression on a frozen sentence encoder, with its penalty chosen by cross-validation."""

import logging
from dataclasses import asdict

import numpy as np
import pandas as pd
from scipy.linalg import solve

from mlcore.classify.encoding.cache import text_key
from mlcore.classify.encoding.checkpoints import checkpoint_for
from mlcore.classify.encoding.encoder import Encoder, pretrained
from mlcore.classify.examples import Examples
from mlcore.classify.fitting import Fitted, Settings
from mlcore.classify.parts.encoder import FrozenEncoder
from mlcore.classify.tasks import Array

logger = logging.getLogger(__name__)

# Work is bounded in tokens and not in seconds, so that the same input gives the same model.
TOKENS = {"fast": 220_000, "best": 600_000}
PENALTIES = (0.3, 1, 3, 10)


def fit(examples: Examples, settings: Settings) -> list[Fitted]:
    checkpoint = checkpoint_for(examples.texts.tolist(), larger=settings.effort == "best")
    encoder = pretrained(checkpoint)
    rows = affordable(examples, encoder, TOKENS[settings.effort])
    chosen = examples.take(rows)
    logger.info("Encoding %d of %d texts with %s", len(rows), len(examples), checkpoint.name)
    vectors = encoder.encode(chosen.texts.tolist(), settings.progress)

    mean, spread = vectors.mean(axis=0), (vectors.std(axis=0) + 1e-3) * vectors.shape[1] ** 0.5
    weights, scores = _ridge((vectors - mean) / spread, chosen)
    weights /= spread[:, None]
    held_out = np.full(examples.targets.shape, np.nan)
    held_out[rows] = scores
    part = FrozenEncoder(asdict(checkpoint), weights, -mean @ weights)
    return [Fitted(f"frozen {checkpoint.name}", part, held_out)]


def affordable(examples: Examples, encoder: Encoder, tokens: int) -> Array:
    """The rows that fit in `tokens`, with the labels in proportion and some of even the rarest.

    Going by hash picks nearly the same texts after more are labelled, which are then cached.
    """
    luck = pd.Series([int.from_bytes(text_key(text)[:6]) / 2**48 for text in examples.texts])
    luck -= luck.groupby(examples.classes).rank(method="first") <= 10
    order = np.argsort(luck.to_numpy(), kind="stable")
    for count, row in enumerate(order):
        if (tokens := tokens - len(encoder.tokens(examples.texts[row]))) < 0:
            return np.sort(order[:count])
    return np.sort(order)


def _ridge(vectors: Array, examples: Examples) -> tuple[Array, Array]:
    """The weights and the held-out scores at the best penalty."""
    # With few texts, their own span is a much smaller space to solve in.
    basis = np.linalg.qr(vectors.T)[0] if len(vectors) < vectors.shape[1] / 2 else None
    vectors = vectors if basis is None else vectors @ basis
    aims, gram = examples.aims, vectors.T @ vectors
    moments, identity = vectors.T @ aims, np.eye(len(gram), dtype=np.float32)
    scores = np.zeros((len(PENALTIES), *aims.shape))
    for fold in np.unique(examples.folds):
        held = examples.folds == fold
        part = vectors[held]
        rest, rest_moments = gram - part.T @ part, moments - part.T @ aims[held]
        for at, penalty in zip(scores, PENALTIES, strict=True):
            at[held] = part @ solve(rest + penalty * identity, rest_moments, assume_a="pos")
    best = ((scores - aims) ** 2).sum(axis=(1, 2)).argmin()
    weights = solve(gram + PENALTIES[best] * identity, moments, assume_a="pos")
    return weights if basis is None else basis @ weights, scores[best]

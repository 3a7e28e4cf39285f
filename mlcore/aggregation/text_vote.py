"""The items' text as one more voter: a classifier that learns from the other items' votes."""

import logging

import pandas as pd

from mlcore.aggregation.fitting import Fit
from mlcore.aggregation.ids import as_text
from mlcore.classify import cross_fit
from mlcore.errors import InputError

logger = logging.getLogger(__name__)
MIN_TEXTS = 30


def text_prior(
    fit: Fit, texts: pd.Series, *, seed: int = 0, unvoted: bool = False
) -> pd.DataFrame | None:
    """A `prior` for the items that have text, or None while there is too little to learn from.

    `texts` is indexed by item. `fit` must come from votes alone: one that already holds a
    classifier's vote would carry each item's own votes back to it through the others. With
    `unvoted`, the texts that have no vote yet get a row too.
    """
    labels = fit.probabilities.set_axis(as_text(fit.evidence.items))
    texts = texts.set_axis(as_text(texts.index)).dropna()
    # Sorted, so that the folds depend neither on the order of the rows nor on the items' ids.
    texts = texts[texts.str.strip() != ""].sort_index().sort_values(kind="stable")
    voted = labels.index.get_indexer(texts.index) >= 0
    if voted.sum() < MIN_TEXTS:
        logger.info("The text does not vote: fewer than %d voted items have one.", MIN_TEXTS)
        return None
    texts = texts if unvoted else texts[voted]
    try:
        return cross_fit(texts, labels.reindex(texts.index), seed=seed)
    except InputError as error:
        logger.info("The text does not vote. %s", error)
        return None

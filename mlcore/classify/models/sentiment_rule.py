"""s-VSM's knowledge-based baseline: the sign of the sum of a text's sentiment units.

All that it learns is which labels go with a negative sum, with none and with a positive one.
"""

from dataclasses import asdict

import numpy as np

from mlcore.classify.examples import Examples
from mlcore.classify.fitting import Fitted, Settings, cross_validated
from mlcore.classify.parts.sentiment_units import UnitScorer
from mlcore.classify.unit_lexicon import unit_finder
from mlcore.classify.units import UnitFinder
from mlcore.errors import InputError


def fit(examples: Examples, settings: Settings) -> list[Fitted]:
    examples.require_choice("sentiment-rule")

    def scorer(known: Examples) -> UnitScorer:
        return learn(unit_finder(known, settings.lexicon), known)

    return [cross_validated("sentiment rule", scorer, examples, settings)]


def learn(finder: UnitFinder, known: Examples) -> UnitScorer:
    if len(finder.kinds) > 2:
        raise InputError("The rule needs a lexicon of two sentiments: positive and negative.")
    counts = finder.signs(known.texts.tolist()).T @ known.targets + 1
    weights, bias = np.log(counts / counts.sum(axis=0)), np.zeros(len(known.labels))
    return UnitScorer(**asdict(finder), by_rule=True, weights=weights, bias=bias)

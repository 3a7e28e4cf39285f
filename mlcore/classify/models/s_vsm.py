"""The sentiment vector space model: counts of sentiment units in a linear SVM (Xia et al. 2008)."""

from dataclasses import asdict

from sklearn.svm import LinearSVC

from mlcore.classify.examples import Examples
from mlcore.classify.fitting import Fitted, Settings, cross_validated
from mlcore.classify.models._linear import linear_weights
from mlcore.classify.parts.sentiment_units import UnitScorer
from mlcore.classify.unit_lexicon import unit_finder
from mlcore.classify.units import UnitFinder


def fit(examples: Examples, settings: Settings) -> list[Fitted]:
    examples.require_choice("s-vsm")

    def scorer(known: Examples) -> UnitScorer:
        return learn(unit_finder(known, settings.lexicon), known)

    return [cross_validated("sentiment units", scorer, examples, settings)]


def learn(finder: UnitFinder, known: Examples) -> UnitScorer:
    counts = finder.counts(known.texts.tolist())
    weights, bias = linear_weights(LinearSVC(dual=False), counts, known)
    return UnitScorer(**asdict(finder), by_rule=False, weights=weights, bias=bias)

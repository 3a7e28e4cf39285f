"""A baseline of NgramCNN: logistic regression on words and word pairs, with its penalty tuned."""

from sklearn.linear_model import LogisticRegression

from mlcore.classify.examples import Examples
from mlcore.classify.fitting import Fitted, Settings
from mlcore.classify.models._linear import fit_tfidf


def fit(examples: Examples, settings: Settings) -> list[Fitted]:
    learners = [LogisticRegression(C=c, max_iter=1000) for c in (1, 10, 100)]
    return fit_tfidf("logistic", learners, examples, settings)

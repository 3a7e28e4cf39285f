"""A baseline of NgramCNN: a linear SVM on words and word pairs, with its penalty tuned."""

from sklearn.svm import LinearSVC

from mlcore.classify.examples import Examples
from mlcore.classify.fitting import Fitted, Settings
from mlcore.classify.models._linear import fit_tfidf


def fit(examples: Examples, settings: Settings) -> list[Fitted]:
    learners = [LinearSVC(C=c, random_state=settings.seed) for c in (0.1, 0.3, 1, 3)]
    return fit_tfidf("svm", learners, examples, settings)

"""s-VSM's word-model baseline: the 2,000 words with the highest χ², in a linear SVM."""

from sklearn.svm import LinearSVC

from mlcore.classify.examples import Examples
from mlcore.classify.fitting import Fitted, Settings
from mlcore.classify.models._linear import fit_tfidf


def fit(examples: Examples, settings: Settings) -> list[Fitted]:
    learners = [LinearSVC(random_state=settings.seed)]
    return fit_tfidf("chi-square", learners, examples, settings, longest=1, selected=2000)

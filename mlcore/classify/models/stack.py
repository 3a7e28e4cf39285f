"""N-grams and a frozen encoder together, weighted on held-out examples."""

from dataclasses import replace

from mlcore.classify.examples import Examples
from mlcore.classify.fitting import Fitted, Settings
from mlcore.classify.models import encoder, ngrams


def fit(examples: Examples, settings: Settings) -> list[Fitted]:
    # The encoder may see any sample of the texts, and the blend needs both parts' scores on it.
    settings = replace(settings, every_fold=True)
    encoded = encoder.fit(examples, settings.between(0, 0.9))
    return ngrams.fit(examples, settings.between(0.9, 1)) + encoded

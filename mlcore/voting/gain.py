"""What one more vote on an item is worth."""

import numpy as np

from mlcore.aggregation import Fit
from mlcore.aggregation.ids import Floats


def vote_gain(fit: Fit) -> Floats:
    return np.asarray(1 - fit.posterior.max(axis=1, initial=0))

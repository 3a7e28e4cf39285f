"""Text classifiers behind one interface: `train`, then `predict`, `explain`, `save` and `load`."""

from mlcore.classify.model import Model, load
from mlcore.classify.selection import worth_labelling
from mlcore.classify.training import MODELS, cross_fit, recalibrated, train

__all__ = ["MODELS", "Model", "cross_fit", "load", "recalibrated", "train", "worth_labelling"]

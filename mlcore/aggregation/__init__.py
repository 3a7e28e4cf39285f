"""From many people's votes to one answer an item, with a confidence."""

from mlcore.aggregation.fitting import METHODS, Fit, aggregate, fit
from mlcore.aggregation.multiple import SetFit, fit_sets
from mlcore.aggregation.scales import ScaleFit, fit_scale
from mlcore.aggregation.traces import TraceFit, fit_traces

__all__ = [
    "METHODS",
    "Fit",
    "ScaleFit",
    "SetFit",
    "TraceFit",
    "aggregate",
    "fit",
    "fit_scale",
    "fit_sets",
    "fit_traces",
]

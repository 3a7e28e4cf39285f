"""From many people's votes to one label an item, with a confidence."""

from mlcore.aggregation.fitting import METHODS, Fit, aggregate, fit

__all__ = ["METHODS", "Fit", "aggregate", "fit"]

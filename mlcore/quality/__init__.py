"""Signs of careless work, for a person to look into."""

from mlcore.quality.screening import DETECTORS, suspects

__all__ = ["DETECTORS", "suspects"]

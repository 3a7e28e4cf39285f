"""Feature columns as ranks, so that units, skew and outliers do not matter."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlcore.errors import InputError

LEVELS = np.linspace(0, 1, 101)


@dataclass(frozen=True, eq=False)
class Ranks:
    columns: list[str]
    quantiles: NDArray[np.float64]  # A row a column.

    @classmethod
    def fit(cls, features: pd.DataFrame) -> "Ranks":
        """Columns that never vary are left out."""
        numbers = _numbers(features)
        varied = numbers.loc[:, numbers.nunique() > 1]
        quantiles = [np.nanquantile(cells, LEVELS) for _, cells in varied.items()]
        return cls(list(varied), np.reshape(quantiles, (-1, len(LEVELS))))

    def transform(self, features: pd.DataFrame) -> NDArray[np.float64]:
        """Ranks with a mean of about 0 and a deviation of about 1. An unknown value is 0."""
        if missing := [name for name in self.columns if name not in features]:
            raise InputError(f"The model needs the feature columns {', '.join(missing)}.")
        values = _numbers(features[self.columns]).to_numpy()
        ranks = np.empty(values.shape)
        for column, quantiles in enumerate(self.quantiles):
            # Equal values, such as a column of 0 and 1 has, share their middle rank.
            steps, step = np.unique(quantiles, return_inverse=True)
            middles = np.bincount(step, LEVELS) / np.bincount(step)
            ranks[:, column] = np.interp(values[:, column], steps, middles)
        return np.where(np.isnan(values), 0, (ranks - 0.5) * 12**0.5)


def _numbers(features: pd.DataFrame) -> pd.DataFrame:
    try:
        return features.astype(float).replace([np.inf, -np.inf], np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"Feature columns must hold numbers: {error}.") from None

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm

from mlcore.evaluation.significance import anova, corrected_t_test, pairwise

SCORES = np.random.default_rng(0).normal([[[0.8]], [[0.81]], [[0.82]]], 0.02, (3, 2, 10))


def test_anova_agrees_with_statsmodels():
    table = pd.Series(SCORES.ravel(), pd.MultiIndex.from_product(map(range, SCORES.shape)))
    table = table.rename_axis(["a", "b", "split"]).reset_index(name="score")
    expected = anova_lm(ols("score ~ C(a) * C(b)", table).fit())["PR(>F)"][:3]
    assert [row["p"] for row in anova(SCORES, ("a", "b")).values()] == pytest.approx(list(expected))


def test_tukey_agrees_with_scipy_and_only_the_corrected_test_decides():
    scores = pd.DataFrame(SCORES[:, 0] + [[0], [0], [0.015]])
    pair = pairwise(scores, 0.35)[1]
    expected = stats.tukey_hsd(*scores.to_numpy()).confidence_interval()
    assert pair["tukey_low"] == pytest.approx(expected.low[0, 2])
    assert (pair["tukey_significant"], pair["significant"]) == (True, False)


def test_correction_widens_the_paired_t_test():
    first, second = SCORES[0, 0], SCORES[2, 0]
    paired = stats.ttest_rel(first, second)
    assert corrected_t_test(first, second, 0) == pytest.approx(paired.pvalue)
    widened = 2 * stats.t.sf(abs(paired.statistic) / (1 + 10 * 35 / 65) ** 0.5, 9)
    assert corrected_t_test(first, second, 0.35) == pytest.approx(widened)
    assert corrected_t_test(first, first, 0.35) == 1


def test_small_gap_that_repeats_exactly_is_not_significant():
    assert corrected_t_test([0.9, 0.9], [0.89, 0.89], 0.35, step=1 / 200) > 0.2

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as reference

from mlcore.evaluation import metrics


@settings(max_examples=20)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abd")), min_size=1))
def test_report_agrees_with_scikit_learn(pairs):
    truth, predicted = zip(*pairs, strict=True)
    report = metrics.choice_report(truth, predicted, labels=list("dcba"))
    assert report["macro_f1"] == pytest.approx(
        reference.f1_score(truth, predicted, average="macro")
    )
    expected = reference.confusion_matrix(truth, predicted, labels=list("dcba"))
    assert report["confusion"] == expected.tolist()


def test_multi_label_and_regression_scores_agree_with_references():
    truth, predicted = np.random.default_rng(0).random((2, 50, 3))
    found = metrics.multi_label_scores(truth > 0.5, predicted > 0.5)
    for average in ("micro", "macro"):
        expected = reference.f1_score(truth > 0.5, predicted > 0.5, average=average)
        assert found[f"{average}_f1"] == pytest.approx(expected)
    found = metrics.regression_scores(truth[:, :1], predicted[:, :1])
    assert found["correlation"] == pytest.approx(np.corrcoef(truth[:, 0], predicted[:, 0])[0, 1])


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    probabilities = np.tile([0.95, 0.05], (4, 1))
    assert metrics.calibration_error(np.array([0, 0, 0, 1]), probabilities) == pytest.approx(0.2)

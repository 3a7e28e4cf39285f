import pandas as pd
import pytest

from mlcore.aggregation import METHODS, fit
from mlcore.agreement import report
from mlcore.voting import VotePolicy, plan_votes


@pytest.mark.parametrize("method", METHODS.names)
@pytest.mark.parametrize("labels", ["", "x", "xx", "xxyy", "xxy"])
def test_tiny_studies_follow_the_count(method, labels):
    votes = pd.DataFrame({"item": 1, "annotator": range(len(labels)), "label": list(labels)})
    fitted = fit(votes, method)
    assert list(fitted.items.label) == {"": [], "xxyy": [""]}.get(labels, ["x"])
    assert len(fitted.annotators) == report(votes)["counts"]["annotators"] == len(labels)
    assert plan_votes(fitted, pd.Series({"1": len(labels), "2": 0}), VotePolicy()).buy["2"]

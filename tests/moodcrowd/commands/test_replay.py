import io

import pandas as pd
import pytest

from benchmarks.simulated_crowd import simulate


@pytest.fixture
def votes(tmp_path):
    simulate([0.8] * 6, items=50, votes=5)[0].to_csv(tmp_path / "votes.csv", index=False)
    return tmp_path / "votes.csv"


def test_the_budget_is_spent_the_same_way_each_time(command, votes):
    first, second = (command("replay", votes, "--budget", 2.3).out for _ in range(2))
    result = pd.read_csv(io.StringIO(first))
    assert list(result.columns) == ["item", "label", "confidence", "votes"]
    assert (len(result), result["votes"].sum(), first) == (50, 115, second)


@pytest.mark.parametrize("budget", ["0.5", "nan", "inf", "many"])
def test_an_impossible_budget_is_refused(command, votes, budget):
    finished = command("replay", votes, "--budget", budget)
    assert finished.code == 2
    assert "budget" in finished.err

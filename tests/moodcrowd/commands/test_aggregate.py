import io

import pandas as pd
import pytest

from benchmarks.simulated_crowd import simulate


def printed(finished):
    assert finished.code == 0, finished.err
    return pd.read_csv(io.StringIO(finished.out), dtype={"item": str}, keep_default_na=False)


@pytest.fixture
def file(tmp_path):
    def write(text, name="votes.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def test_a_tie_has_an_empty_label_and_ids_stay_as_written(command, file):
    votes = file("Task;Worker;Answer\n007;a;Yes\n007;b;yes \nNA;a;Yes\nNA;b;No\n7;a;Yes\n")
    result = printed(command("aggregate", votes))
    assert list(result.columns) == ["item", "label", "confidence", "tie"]
    assert result[["item", "label", "tie"]].to_numpy().tolist() == [
        ["007", "Yes", False],
        ["NA", "", True],
        ["7", "Yes", False],
    ]


def test_truth_informs_nothing_unless_gold_is_asked_for(command, file):
    votes = file("item,annotator,label\n1,a,pos\n2,a,neg\n")
    items = file("item,text,truth\n1,Fine,NEG\n2,Bad,\n", "items.csv")
    assert list(printed(command("aggregate", votes, "--items", items))["label"]) == ["pos", "neg"]
    assert printed(command("aggregate", votes, "--items", items, "--gold"))["label"][0] == "neg"
    assert "truth column" in command("aggregate", votes, "--gold").err


def test_the_text_mends_votes_that_are_wrong(command, file):
    votes, truth = simulate([0.75] * 8, items=400, votes=2)
    texts = [f"{['awful', 'lovely'][label]} day number {n}" for n, label in truth.items()]
    items = file(pd.DataFrame({"item": truth.index, "text": texts}).to_csv(index=False), "i.csv")
    votes = file(votes.to_csv(index=False))

    def accuracy(*arguments):
        result = printed(command(*arguments)).astype({"item": int, "label": str})
        return (result["label"] == result["item"].map(truth).astype(str)).mean()

    assert accuracy("aggregate", votes) < 0.8
    assert accuracy("aggregate", votes, "--items", items) > 0.88
    assert accuracy("replay", votes, "--budget", 1.5, "--items", items) > 0.88


def test_other_kinds_of_question_aggregate(command, file):
    several = file("item,annotator,label\n1,a,x|y\n1,b,y|x|z\n1,c,x|y\n")
    assert printed(command("aggregate", several))["label"][0] == "x|y"
    ratings = file("item,annotator,rating\n1,a,1\n1,b,3\n")
    assert printed(command("aggregate", ratings, "--kind", "scale"))["label"][0] == 2
    trace = file("item,annotator,second,valence,arousal\n1,a,0,0,1\n1,a,2,1,0\n")
    assert list(printed(command("aggregate", trace, "--kind", "trace"))["valence"]) == [0, 0.5, 1]


def test_items_that_match_no_vote_are_refused(command, file):
    votes, items = file("item,annotator,label\n1,a,x\n"), file("item,text\n2,Hi\n", "items.csv")
    finished = command("aggregate", votes, "--items", items)
    assert (finished.code, finished.out) == (2, "")
    assert "No id in ITEMS" in finished.err

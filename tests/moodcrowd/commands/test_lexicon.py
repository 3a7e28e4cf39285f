import io

import pandas as pd
import pytest

from mlcore.lexicon import RULES

VOTES = """item,annotator,label,keywords,text
1,ann,pos,"[[0, 5]]",Great soup
1,bob,pos,"[[0, 10]]",Great soup
2,ann,pos,"[[0, 3]]",Odd soup
2,bob,neg,"[[0, 3]]",Odd soup
"""


def test_lexicon_files_terms_under_labels_and_skips_ties(command, tmp_path):
    (path := tmp_path / "votes.csv").write_text(VOTES)
    done = command("lexicon", path, "--rule", "two-vote", "--method", "majority")
    assert done.out.splitlines() == ["term,label,items", "great,pos,1"]


@pytest.mark.parametrize(("column", "cause"), [("text", "--items"), ("keywords", "'keywords'")])
def test_lexicon_names_what_is_missing(command, tmp_path, column, cause):
    votes = pd.read_csv(io.StringIO(VOTES)).drop(columns=column)
    votes.to_csv(path := tmp_path / "votes.csv", index=False)
    done = command("lexicon", path)
    assert (done.code, done.out) == (2, "")
    assert cause in done.err


@pytest.mark.parametrize("rule", RULES.names)
def test_real_highlights_give_a_sentiment_lexicon(command, public_data, rule):
    folder = public_data / "annotations" / "yelp_hat"
    done = command("lexicon", folder / "votes.csv", "--items", folder / "items.csv", "--rule", rule)
    strongest = pd.read_csv(io.StringIO(done.out)).drop_duplicates("term").set_index("term")
    assert strongest.loc[["delicious", "rude"], "label"].tolist() == ["positive", "negative"]

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.errors import InputError
from mlcore.lexicon import RULES, Picks, build_lexicon, keep, kept_terms

TEXT = "The soup was Great, truly great and fresh :) #yum"
every_rule = pytest.mark.parametrize("rule", RULES.names)


def votes_on(text, *answers):
    spans = [[[text.index(word), text.index(word) + len(word)] for word in a] for a in answers]
    return pd.DataFrame({"item": "a", "annotator": range(len(spans)), "keywords": spans})


def kept(rule, *answers, text=TEXT):
    return set(kept_terms(votes_on(text, *answers), {"a": text}, rule)["term"])


def test_counting_rules_include_those_who_picked_nothing():
    answers = [["Great,", "fresh", "soup"], ["great", "fresh"], ["great"], []]
    assert kept("two-vote", *answers) == {"great", "fresh"}
    assert kept("majority", *answers) == {"great"}
    assert kept("unanimous", *answers) == set()
    assert kept("unanimous", *answers[:3]) == {"great"}


@every_rule
def test_one_answer_or_no_keywords_give_nothing(rule):
    assert kept(rule, ["Great", "great"]) == kept(rule, [], []) == kept(rule) == set()


@every_rule
def test_annotator_counts_once_for_a_repeated_word(rule):
    assert kept(rule, ["Great", "great"], ["fresh"]) == set()


@every_rule
def test_emoticons_hashtags_and_chinese_words_are_terms(rule):
    assert kept(rule, [":)", "#yum"], [":)", "#yum"]) == {":)", "#yum"}
    assert kept(rule, ["干净"], ["干净"], text="房间非常干净") == {"干净"}


def test_hits_gives_no_weight_to_selecting_everything():
    assert kept("hits", [TEXT], [TEXT], [TEXT], ["fresh"], ["fresh"]) == {"fresh"}
    assert kept("hits", [TEXT], [TEXT]) == set()


def test_hits_is_not_ruled_by_a_lone_single_pick():
    assert kept("hits", ["The"], ["great", "fresh"], ["great", "fresh"]) == {"great", "fresh"}


@every_rule
@settings(max_examples=20)
@given(st.lists(st.tuples(*(st.sampled_from(s) for s in ("ab", "uvwx", "pqrs")))), st.randoms())
def test_free_tags_keep_what_two_gave_in_any_row_order(rule, rows, random):
    def run(rows):
        table = pd.DataFrame(rows, columns=["item", "annotator", "term"])
        picks = Picks(table, table.groupby("item")["annotator"].nunique())
        return keep(picks, rule).to_numpy().tolist()

    result = run(rows)
    assert result == run(random.sample(rows, len(rows)))
    for item, term in result:
        assert len({who for i, who, t in rows if (i, t) == (item, term)}) >= 2


@pytest.mark.parametrize("tie", [None, "", float("nan")])
def test_terms_are_filed_under_the_consensus_and_ties_give_none(tie):
    votes = pd.concat(votes_on(TEXT, ["great"], ["great"]).assign(item=item) for item in "abcde")
    labels = {"a": "pos", "b": "pos", "c": "neg", "d": tie}
    lexicon = build_lexicon(votes, dict.fromkeys("abcde", TEXT), labels, "two-vote")
    assert list(lexicon) == ["term", "label", "items"]
    assert lexicon.to_numpy().tolist() == [["great", "pos", 2], ["great", "neg", 1]]


@pytest.mark.parametrize(("texts", "cause"), [({}, "no text"), ({"a": "Hi"}, "outside its text")])
def test_keywords_that_fit_no_text_are_refused(texts, cause):
    with pytest.raises(InputError, match=cause):
        kept_terms(votes_on(TEXT, ["great"], ["great"]), texts, "majority")

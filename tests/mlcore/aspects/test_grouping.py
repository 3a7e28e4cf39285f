import json

import pytest

from mlcore.aspects.grouping import group_terms
from mlcore.aspects.opinions import find_opinions, summarise


def test_spellings_plurals_and_phrases_join_the_commonest_term():
    terms = ["battery"] * 3 + ["Batteries", "battery life", "spare  battery", "glass", "glasses"]
    aspects = group_terms(terms)
    assert {aspects[term] for term in terms[:6]} == {"battery"}
    assert aspects["glasses"] == aspects["glass"] == "glass"


def test_named_aspects_are_kept():
    aspects = group_terms(["wine", "wine", "wine list", "red wine"], given={"wine list": "menu"})
    assert aspects == {"wine": "wine", "wine list": "menu", "red wine": "wine"}


def test_with_no_encoder_grouping_goes_on_and_says_so(caplog):
    assert group_terms(["waiter", "waitress"], by_meaning=True)["waitress"] == "waitress"
    assert "spelling alone" in caplog.text


def test_the_summary_counts_opinions_and_shows_their_sentences():
    texts = ["Hi. The screen is great.", "Lovely screens! The price is awful.", "A poor screen."]
    screen, price = json.loads(json.dumps(summarise(find_opinions(texts), texts, examples=1)))
    assert (screen["aspect"], screen["positive"], screen["negative"]) == ("screen", 2, 1)
    assert (screen["score"], price["score"]) == (pytest.approx(1 / 3), -1)
    praise, criticism = screen["examples"]
    assert praise["sentence"] == "The screen is great."
    assert criticism["sentence"][criticism["start"] : criticism["end"]] == "screen"


def test_the_summary_counts_every_mention_but_shows_a_sentence_once():
    texts = ["Great screen, lovely Screen.", "Nice screens.", "A good screen."]
    (screen,) = summarise(find_opinions(texts), texts, examples=2)
    assert (screen["mentions"], screen["terms"]) == (4, ["screen", "screens"])
    assert [example["row"] for example in screen["examples"]] == [0, 1]

from mlcore.recommenders.reasons import Cause, Recommendation


def test_shared_words_are_quoted_since_they_need_not_name_a_topic():
    causes = (Cause("word", "flimsy", 2), Cause("word", "cable", 1))
    reason = Recommendation("strap", 3, causes).reason()
    assert reason == "chosen by people who write “flimsy” and “cable”, as you do"

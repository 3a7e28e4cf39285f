import pytest

from mlcore.text.filters import tweet_rejection

LONG = "word " * 16 + "end"


@pytest.mark.parametrize(
    ("text", "status", "reason"),
    [
        ("x" * 80, "", None),
        ("x" * 79, "", "short"),
        (f"{LONG} #a #b #c #d", "", None),
        (f"{LONG} #a #b #c #d #é", "", "hashtags"),
        (f"{LONG} #a #b #c #d #1 https://example.org/#top", "", None),
        (f"RT @ann: {LONG}", "", "retweet"),
        (LONG, '{"id": 1}', "retweet"),
        (LONG, "False", None),
    ],
)
def test_tweets_are_filtered_at_the_papers_bounds(text, status, reason):
    assert tweet_rejection(text, retweeted_status=status) == reason

"""Ways to judge a vector set, one a module."""

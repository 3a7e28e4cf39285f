"""One module a kind of recommender, each offering a `recipes.Model` as `MODEL`."""

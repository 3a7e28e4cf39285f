"""Ways to train a model: one module a kind, each offering `fit(examples, settings)`."""

"""The models that guess a mood from tags or features, and their tests on held-out artists."""

"""The papers' comparisons of models, with their significance tests."""

"""Valence and arousal of texts, with no labelled examples."""

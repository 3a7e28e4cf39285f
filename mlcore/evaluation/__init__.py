"""Scoring models: metrics, splits and significance tests."""

"""The track and product catalog, and what is recommended from it."""

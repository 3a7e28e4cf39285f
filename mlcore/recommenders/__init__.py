"""Recommenders.

Training: `building.build_feedback`, then `training.train` or `evaluation.compare`.
Serving: `storage.load`, then `Recommender.recommend(History(...))`, which needs NumPy alone.
"""

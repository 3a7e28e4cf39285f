"""Moods of tracks, from their tags and feature columns."""

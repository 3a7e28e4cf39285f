"""Tracks with their tags: reading dumps of them, and describing them."""

"""The games' scoring rules. Web processes import them, so they are plain Python."""

"""Vectors on disk: the formats that other tools use, and the folder that the site maps."""

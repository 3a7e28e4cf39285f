"""What each source says of a track's mood, and the one mood that comes of it."""

"""What a study's team sees of the games, and can switch or hide."""

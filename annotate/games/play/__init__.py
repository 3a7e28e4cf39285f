"""The player's side: the lobby, a round from its deal to its points, and leaderboards."""

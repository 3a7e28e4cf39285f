"""One module a game. Each offers its `GAME`."""

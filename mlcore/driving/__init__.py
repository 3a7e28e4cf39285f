"""The car: driving style, arousal, and the music that they call for. Plain Python."""

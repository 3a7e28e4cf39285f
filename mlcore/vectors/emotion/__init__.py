"""Teaching vectors valence and arousal. Start from `teaching.add_emotion`."""

"""Word vectors: training, files, emotion, evaluation and look-up."""

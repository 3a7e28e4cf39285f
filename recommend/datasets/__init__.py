"""A selection of tracks as a labelled, balanced data set."""

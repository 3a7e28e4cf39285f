"""One module a method. Each offers `estimate(evidence)`: item x label probabilities."""

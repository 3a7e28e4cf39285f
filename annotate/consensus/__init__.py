"""What the workers derive from the answers, and how fresh it is."""

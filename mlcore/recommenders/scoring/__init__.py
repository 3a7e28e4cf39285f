"""What training leaves behind: arrays that score a history, and can say why. NumPy alone."""

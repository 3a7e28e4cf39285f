"""From text cells to a table of some shape: which column is which, and what it holds."""

"""The algorithms, on arrays and DataFrames, with no Django."""

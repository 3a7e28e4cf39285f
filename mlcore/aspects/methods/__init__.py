"""One module a way of finding aspect terms, each offering a `mentions.Method` as `find`."""

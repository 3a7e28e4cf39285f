"""Table formats, one a module, named after the file extension. Each offers `WRITER`."""

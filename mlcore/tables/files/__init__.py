"""From bytes to blocks of text cells: unpacking, limits, formats, and finding the header."""

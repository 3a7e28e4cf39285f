"""Studies: items go in, annotators answer, and labels, lexicons and models come out."""

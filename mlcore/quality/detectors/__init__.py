"""One module a sign. Each offers `detect(work)`: a sentence for each annotator who shows it."""

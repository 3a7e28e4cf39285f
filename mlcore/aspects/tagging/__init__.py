"""The tagger that learns aspect terms and their polarity from marked spans."""

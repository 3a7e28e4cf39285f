"""The site's tracks, with their tags, lyrics, audio, features and plays."""

"""Aspects: what a text has an opinion about. Start from `opinions.find_opinions`."""

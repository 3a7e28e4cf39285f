"""Games, which are another way to answer a study's items."""

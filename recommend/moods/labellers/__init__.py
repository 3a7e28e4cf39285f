"""The sources that the site works out itself, one a module."""

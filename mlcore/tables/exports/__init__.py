"""Layouts of votes, one a module. Each offers a `mlcore.tables.uploads.Layout` as `LAYOUT`."""

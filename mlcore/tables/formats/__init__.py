"""File formats, one a module. Each offers a `mlcore.tables.blocks.Format` as `FORMAT`."""

"""File formats, one a module. Each offers a `mlcore.tables.files.blocks.Format` as `FORMAT`."""

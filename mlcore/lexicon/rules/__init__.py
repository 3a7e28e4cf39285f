"""Which picked terms stay on an item: one module a rule."""

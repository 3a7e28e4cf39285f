"""How votes are laid out, one module a layout or tool. Each offers a `Layout` as `LAYOUT`."""

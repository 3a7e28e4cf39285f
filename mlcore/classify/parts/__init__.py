"""What a model folder can hold: one module a kind of trained scorer, offered as `PART`."""

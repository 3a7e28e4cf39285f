"""One module a command. Its docstring is its help.

`configure(parser)` declares the arguments and sets `run`, as in `parser.set_defaults(run=run)`.
"""

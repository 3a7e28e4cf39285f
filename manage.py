#!/usr/bin/env python
"""The `moodcrowd` command, for a checkout."""

from moodcrowd.cli import main

if __name__ == "__main__":
    raise SystemExit(main())

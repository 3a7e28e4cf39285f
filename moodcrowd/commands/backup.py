"""Save the whole site, database and files, in one zip. The site may be running."""

import argparse
from pathlib import Path

from mlcore.errors import InputError
from moodcrowd.site import open_site


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    open_site()
    from moodcrowd.operations.backups import back_up

    try:
        back_up(options.file)
    except OSError as error:
        raise InputError(f"Cannot write {options.file}: {error.strerror}.") from error

"""Migrate the database, and print the first admin's link if one is needed. `serve` does both."""

import argparse

from django.conf import settings

from moodcrowd.site import open_site, print_first_admin_link


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    open_site()
    print_first_admin_link(settings.PUBLIC_URL)

"""Run the scheduler alone: it hands jobs to the workers and keeps results fresh."""

import argparse

import django


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    django.setup()
    from moodcrowd.jobs.scheduler import run_forever

    run_forever()

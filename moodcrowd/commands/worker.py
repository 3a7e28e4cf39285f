"""Run a Celery worker alone: `quick` for consensus and imports, `slow` for training."""

import argparse
import os
import warnings

import django

PROCESSES = {"quick": 3, "slow": 2}
# Annotators come first, then their results, then models.
NICENESS = {"quick": 5, "slow": 15}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("queue", choices=PROCESSES)
    parser.add_argument("--processes", type=int, help="jobs at once (default: 3 quick, 2 slow)")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    os.nice(NICENESS[options.queue])
    # Celery's warning is about pickled messages, which this site does not accept.
    warnings.filterwarnings("ignore", "You're running the worker with superuser")
    django.setup()
    from moodcrowd.celery import app
    from moodcrowd.sqlite.base import DatabaseWrapper

    DatabaseWrapper.courtesy = 3
    app.Worker(
        queues=[options.queue],
        hostname=f"{options.queue}-{os.getpid()}",
        concurrency=options.processes or PROCESSES[options.queue],
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()

"""``expecto doctor``: whether this machine has all that a run needs."""

import argparse

from dotenv import find_dotenv, load_dotenv

from expecto_tasks.reports.terminal import plain_console
from expecto_tasks.sweeps.health import examine
from expecto_tasks.sweeps.loading import checked_model
from expecto_tasks.sweeps.sweep import DEFAULT_MODEL

FAILED = 1


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", metavar="NAME", default=DEFAULT_MODEL, help=f"default: {DEFAULT_MODEL}")
    parser.add_argument("--download", action="store_true", help="fetch the data that is missing, which is over 1 GB")


def run(args: argparse.Namespace) -> int:
    load_dotenv(find_dotenv(usecwd=True))
    console, failures = plain_console(), 0
    for finding in examine(checked_model(args.model), args.download):
        failures += not finding.passed
        console.print("PASS" if finding.passed else "FAIL", style="green" if finding.passed else "bold red", end="")
        console.print(f"  {finding.subject:20} {finding.detail}")
    return FAILED if failures else 0

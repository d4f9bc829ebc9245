"""``expecto report``: tables, figures and a page, from Inspect logs alone."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "logs", metavar="DIR", type=Path, help="a folder with Inspect logs anywhere beneath it, or one log"
    )
    parser.add_argument(
        "--output", metavar="DIR", type=Path, help="where to write the report (default: beside the logs)"
    )


def run(args: argparse.Namespace) -> int:
    from expecto_tasks.reports.build import write_report
    from expecto_tasks.reports.terminal import plain_console, print_report

    print_report(plain_console(), write_report(args.logs, args.output))
    return 0

"""A report's headline in the terminal."""

from itertools import compress

import rich.box
import rich.table
from rich.console import Console

from expecto_tasks.reports import summaries
from expecto_tasks.reports.build import Report
from expecto_tasks.reports.tables import Table, printable

_ROOMY = 200


def plain_console(stderr: bool = False) -> Console:
    """One that takes all text as text, and leaves long lines whole, so that a path can be copied."""
    return Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=stderr)


def print_table(console: Console, table: Table) -> None:
    """On a narrow terminal, without the intervals."""
    if not console.is_terminal:
        console.width = _ROOMY
    shown = _laid_out(table, intervals=True)
    if console.measure(shown, options=console.options.update_width(_ROOMY)).maximum > console.width:
        shown = _laid_out(table, intervals=False)
    console.print(shown, soft_wrap=False)


def _laid_out(table: Table, intervals: bool) -> rich.table.Table:
    shown = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    kept = [intervals or not column.has_interval for column in table.shown_columns]
    for column, title in compress(zip(table.shown_columns, table.header, strict=True), kept):
        shown.add_column(title, justify="left" if column.is_text else "right", overflow="fold")
    for row in table.grouped_rows():
        shown.add_row(*compress(row, kept))
    return shown


def print_report(console: Console, report: Report) -> None:
    for table in report.headlines:
        console.print()
        print_table(console, table)
    console.print()
    for note in [*summaries.provenance(report.results.studies), *report.results.notices]:
        console.print(printable(note))
    console.print()
    for path in [path for path in report.files if path.suffix == ".pdf"]:
        console.print(f"Figure: {printable(str(path))}")
    console.print(f"Report: {printable(str(report.page))}", style="bold")

"""A table, and its CSV, Markdown and LaTeX. Whatever a cell holds stays text in each of them."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from expecto_tasks.reports.statistics import Estimate


class Name(NamedTuple):
    key: str
    """For CSV, as the command line spells it."""
    label: str


Value = str | int | float | Estimate | Name | None
Kind = Literal["text", "code", "count", "mean", "dollars", "p", "share", "difference"]
ABSENT = "–"


class Column(NamedTuple):
    key: str
    """The name in CSV."""
    title: str | None
    """None for a column that only CSV has, because the other forms say it once in a note."""
    kind: Kind = "count"
    absent: str = ABSENT

    @property
    def is_text(self) -> bool:
        return self.kind in ("text", "code")

    @property
    def has_interval(self) -> bool:
        return self.kind in ("share", "difference")

    def show(self, value: Value) -> str:
        if value is None:
            return self.absent
        if isinstance(value, str | Name):
            return printable(value if isinstance(value, str) else value.label)
        if isinstance(value, Estimate):
            sign, unit = ("+", "") if self.kind == "difference" else ("", "%")
            middle, low, high = (f"{100 * part:{sign}.1f}" for part in value)
            return f"{middle}{unit} [{low}, {high}]".replace("-", "−")
        if self.kind == "p":
            return "< 0.001" if value < 0.001 else f"{value:.3f}"
        if self.kind == "dollars":
            return "< $0.01" if 0 < value < 0.005 else f"${value:,.2f}"
        return f"{value:,.2f}" if self.kind == "mean" else f"{value:,}"


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Value]]
    notes: Sequence[str] = ()

    @property
    def shown_columns(self) -> list[Column]:
        return [column for column in self.columns if column.title]

    @property
    def header(self) -> list[str]:
        return [column.title for column in self.columns if column.title]

    def shown_rows(self) -> list[list[str]]:
        return [[c.show(value) for c, value in zip(self.columns, row, strict=True) if c.title] for row in self.rows]

    def grouped_rows(self) -> list[list[str]]:
        """As ``shown_rows``, with the first column blank where it repeats the row above."""
        rows = self.shown_rows()
        return [["" if i and row[0] == rows[i - 1][0] else row[0], *row[1:]] for i, row in enumerate(rows)]

    def records(self) -> list[dict[str, str | int | float | None]]:
        """The rows as plain values, with an interval as three: ``x``, ``x_low`` and ``x_high``."""
        return [dict(zip(self._keys(), self._flat(row), strict=True)) for row in self.rows]

    def csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(self._keys())
        writer.writerows([_csv_cell(value) for value in self._flat(row)] for row in self.rows)
        return text.getvalue()

    def markdown(self) -> str:
        header = [_markdown(title) for title in self.header]
        rule = [":--" if column.is_text else "--:" for column in self.shown_columns]
        body = [[_markdown(cell) for cell in row] for row in self.shown_rows()]
        lines = [f"| {' | '.join(row)} |" for row in (header, rule, *body)]
        return "\n\n".join([f"**{_markdown(self.title)}**", "\n".join(lines), *map(_markdown, self.notes)]) + "\n"

    def latex(self) -> str:
        """A ``tabular`` for ``\\input``, in the style of the booktabs package. The notes are comments."""
        alignment = "".join({"text": "l", "code": "p{8cm}"}.get(column.kind, "r") for column in self.shown_columns)
        header = " & ".join(map(_latex, self.header)) + r" \\"
        body = [" & ".join(map(_latex_cell, self.shown_columns, row)) + r" \\" for row in self.grouped_rows()]
        comments = [f"% {' '.join(printable(line).split())}" for line in (self.title, *self.notes)]
        table = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *body, r"\bottomrule"]
        return "\n".join([*comments, *table, r"\end{tabular}", ""])

    def _keys(self) -> list[str]:
        return [
            column.key + suffix
            for column in self.columns
            for suffix in (("", "_low", "_high") if column.has_interval else ("",))
        ]

    def _flat(self, row: Sequence[Value]) -> list[str | int | float | None]:
        flat: list[str | int | float | None] = []
        for column, value in zip(self.columns, row, strict=True):
            if isinstance(value, Estimate):
                flat.extend(value)
            elif isinstance(value, Name):
                flat.append(value.key)
            else:
                flat.extend([value] * (3 if column.has_interval else 1))
        return flat


# Control characters but for tab and newline, those that reverse the direction of text, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """``text`` with the characters that steer a terminal, or cannot be encoded, written as escapes."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def _csv_cell(value: str | int | float | None) -> str | int | float | None:
    if isinstance(value, str):
        # A spreadsheet runs a cell that starts with one of these as a formula.
        return f"'{printable(value)}" if value.lstrip().startswith(("=", "+", "-", "@")) else printable(value)
    return float(f"{value:.6g}") if isinstance(value, float) else value


# An underscore inside a word, an ampersand that starts no entity and a bracket that starts no link are plain text.
_MARKDOWN_SPECIAL = re.compile(r"[\\`*<>|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|\](?=[(:])")


def _markdown(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", printable(text)).replace("\n", "<br>")


_LATEX_MATH = {
    "<": "<", ">": ">", "|": "|", "−": "-", "⁻": "{}^{-}", "∀": r"\forall", "∃": r"\exists", "∧": r"\land",
    "∨": r"\lor", "¬": r"\lnot", "≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "∈": r"\in", "∉": r"\notin",
    "→": r"\to", "⇒": r"\Rightarrow", "⇔": r"\Leftrightarrow", "λ": r"\lambda", "×": r"\times", "·": r"\cdot",
}  # fmt: skip
_LATEX = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{character: f"${command}$" for character, command in _LATEX_MATH.items()},
    # After the line break that ends a row, these would be read as its options.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "–": "--",
    "…": r"\ldots{}",
    "\t": " ",
    "\n": " ",
}


def _latex(text: str) -> str:
    """Plain ASCII, since pdfLaTeX stops at any character that it has no glyph for."""
    return "".join(
        _LATEX.get(character) or (character if character.isascii() else f"{{[U+{ord(character):04X}]}}")
        for character in printable(text)
    )


def _latex_cell(column: Column, text: str) -> str:
    if column.kind != "code":
        return _latex(text)
    return r"\texttt{" + r"\newline{}".join(_latex(line) for line in text.split("\n") if line.strip()) + "}"

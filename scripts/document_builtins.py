"""Write the table of builtins into docs/language.md. A test fails until this is run after a builtin changes."""

from pathlib import Path

from expecto_tasks.dsl.builtins import GROUPS, Builtin

PAGE = Path(__file__).resolve().parent.parent / "docs" / "language.md"
BEGIN = "<!-- Written by scripts/document_builtins.py. -->\n"
END = "<!-- End of what it writes. -->\n"


def row(builtin: Builtin) -> str:
    names = ", ".join(f"`{name}`" for name in (builtin.usage, *builtin.aliases))
    types = "<br>".join(f"`{scheme}`" for scheme in builtin.schemes)
    return f"| {names}{' †' if builtin.extension else ''} | {types} | {builtin.doc} |\n"


def renewed(page: str) -> str:
    heading = "| Builtin | Type | Meaning |\n|---|---|---|\n"
    tables = "".join(f"\n### {title}\n\n{heading}{''.join(map(row, group))}" for title, group in GROUPS.items())
    return f"{page[: page.index(BEGIN)]}{BEGIN}{tables}\n{page[page.index(END) :]}"


if __name__ == "__main__":
    PAGE.write_text(renewed(PAGE.read_text("utf-8")), "utf-8")

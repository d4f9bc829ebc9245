"""Fuzz the parser and the type checker: nothing but ``SpecError`` may come out, and what parses must print back.

Needs atheris. Run ``python scripts/fuzz_parser.py -max_total_time=300``, or with other libFuzzer flags.
"""

import contextlib
import json
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["expecto_tasks"]):
    from expecto_tasks.dsl.builtins import BUILTINS
    from expecto_tasks.dsl.errors import SpecError
    from expecto_tasks.dsl.parser import parse_program
    from expecto_tasks.dsl.printer import show_program
    from expecto_tasks.dsl.syntax.tokens import CONSTANT_WORDS, RESERVED, SOFT_KEYWORDS
    from expecto_tasks.dsl.typecheck import check_program

SEEDS = Path(__file__).resolve().parent.parent / "tests" / "language" / "conformance.jsonl"
SYMBOLS = ["∀(", "∃(", "∧", "∨", "¬", "==>", "<==>", "::", ":=", "->", "<-", "..", "/*", "\\u{", "map{", "record{"]
WORDS = [*BUILTINS, *CONSTANT_WORDS, *RESERVED, *SOFT_KEYWORDS, "forall", "exists", "for", "not in", ": int"]


def try_one(data: bytes) -> None:
    try:
        program = parse_program(data.decode("utf-8", "ignore"))
    except SpecError as error:
        if not str(error).replace("\n", "").isprintable():
            raise
        return
    assert repr(parse_program(show_program(program))) == repr(program)
    with contextlib.suppress(SpecError):
        check_program(program)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        corpus, dictionary = Path(folder, "corpus"), Path(folder, "words")
        corpus.mkdir()
        for case in map(json.loads, SEEDS.read_text("utf-8").splitlines()):
            (corpus / case["id"]).write_text(case["spec"], "utf-8")
        entries = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in SYMBOLS + WORDS)
        dictionary.write_text("".join(f'"{entry}"\n' for entry in entries))
        atheris.Setup([*sys.argv, f"-dict={dictionary}", "-max_len=400", str(corpus)], try_one)
        atheris.Fuzz()


if __name__ == "__main__":
    main()

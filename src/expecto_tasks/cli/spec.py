"""``expecto spec``"""

import argparse
import asyncio
import os
import shlex
import sys
from pathlib import Path

from dotenv import find_dotenv, load_dotenv
from inspect_ai.model import get_model

from expecto_tasks.core.files import atomic_write
from expecto_tasks.core.problem import Pair, Signature
from expecto_tasks.dsl.errors import printable
from expecto_tasks.errors import ExpectoError
from expecto_tasks.own_code.examples import ExampleReader
from expecto_tasks.own_code.specifying import file_text, problem_for
from expecto_tasks.own_code.target import USAGE, Target, load_target
from expecto_tasks.solvers.search import Progress, Result, search
from expecto_tasks.solvers.settings import Settings
from expecto_tasks.solvers.tree_view import attempt_line
from expecto_tasks.sweeps.jobs import require_model
from expecto_tasks.sweeps.loading import checked_model
from expecto_tasks.sweeps.sweep import DEFAULT_MODEL


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar=USAGE, help="the function, whose body the model never sees")
    parser.add_argument(
        "--example",
        action="append",
        default=[],
        metavar="'f(1, 2) == 3'",
        help="a call and its right result, beside the doctests; may be repeated",
    )
    parser.add_argument("--model", help=f"any of Inspect's (default: INSPECT_EVAL_MODEL, or {DEFAULT_MODEL})")
    parser.add_argument("--output", type=Path, metavar="FILE", help="default: FUNCTION.spec beside the module")
    parser.add_argument("--force", action="store_true", help="overwrite the file if it exists")
    parser.epilog = (
        "Exits with 0 for a finished specification, with 1 for none or a partial one, and with 2 on an error."
    )


def run(args: argparse.Namespace) -> int:
    load_dotenv(find_dotenv(usecwd=True))
    target = load_target(args.target)
    output = args.output or target.path.with_name(f"{target.attribute}.spec")
    _require_writable(output, args.force)
    signature = target.function.signature()
    problem = problem_for(target, signature, _examples(target, signature, args.example))
    model = checked_model(args.model or os.environ.get("INSPECT_EVAL_MODEL") or DEFAULT_MODEL)
    require_model(model)

    print(f"Searching for {signature}, with {_count(len(problem.examples), 'example')}.")
    if model.startswith("replay/"):
        print("The replies are recorded; no model is called.")
    result = asyncio.run(search(problem, get_model(model), Settings(strategy="plus"), _show))
    if result.specification is None:
        print("No candidate passed, so nothing was written. Check the examples against the docstring.")
        return 1

    text = file_text(result.specification, target, model)
    # Shown before it is written, so that a file that cannot be written loses nothing that was paid for.
    print("", *map(printable, text.split("\n")), sep="\n")
    _require_writable(output, args.force)
    with atomic_write(output) as file:
        file.write(text.encode("utf-8", "backslashreplace"))
    print(f"Wrote {output}, after {_count(result.record.calls, 'call')}. {_strength(result)}")
    if result.informal:
        print(f"It is unfinished: write a body for {', '.join(result.informal)}, or run again with --force.")
        return 1
    print(f"Read it, and then try: {shlex.join(['expecto', 'hunt', args.target, str(output)])}")
    return 0


def _require_writable(output: Path, force: bool) -> None:
    if output.is_dir():
        raise ExpectoError(f"{output} is a folder. Give --output a file's name.")
    if os.path.lexists(output) and not force:
        raise ExpectoError(f"{output} exists. Choose another --output, or overwrite it with --force.")


def _examples(target: Target, signature: Signature, given: list[str]) -> list[Pair]:
    reader = ExampleReader(target.function, signature)
    doctests = reader.doctests()
    for skipped in doctests.skipped:
        print(f"Doctest not used as an example: {printable(skipped)}", file=sys.stderr)
    return [*doctests.pairs, *map(reader.example, given)]


def _show(progress: Progress) -> None:
    if progress.candidate:
        print(f"  {attempt_line(progress.candidate)}", flush=True)


def _strength(result: Result) -> str:
    if not result.near_misses:
        return "There were no near misses to try it on: they come from doctests and --example."
    return f"It rejects {result.near_misses_rejected} of {result.near_misses} near misses of the examples."


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"

"""``expecto score``: classify specifications that you already have, with no model."""

import argparse
import importlib
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import anyio

from expecto_tasks.core.benchmarks import benchmark_names, load_benchmark
from expecto_tasks.core.files import atomic_write
from expecto_tasks.core.problem import Problem
from expecto_tasks.core.progress import progress_bar
from expecto_tasks.core.records import read_records
from expecto_tasks.dsl.errors import printable
from expecto_tasks.dsl.suggestions import did_you_mean
from expecto_tasks.errors import ExpectoError
from expecto_tasks.scorers.grade import CLASSES, Grade
from expecto_tasks.scorers.settings import Settings
from expecto_tasks.scorers.summary import MEANINGS
from expecto_tasks.submissions import Submission, grade_submissions, match_problems, read_submissions

_ROWS_LISTED = 50
_FAULTS_LISTED = 20
_NOTE_WIDTH = 70


def configure(parser: argparse.ArgumentParser) -> None:
    defaults = Settings()
    parser.add_argument(
        "benchmark", metavar="BENCHMARK", help="a task's name, such as humaneval_plus, or a dataset file"
    )
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="JSON or JSON Lines, with `id` and `specification` in each row"
    )
    parser.add_argument("--output", metavar="OUT.json", type=Path, help="write one result for each row, in order")
    parser.add_argument(
        "--threshold",
        metavar="X",
        type=_number,
        default=defaults.threshold,
        help="the percentage of incorrect pairs that a sound specification rejects (default: %(default)s)",
    )
    parser.add_argument("--max-pairs", metavar="N", type=int, help="score at most N pairs of each kind for a problem")
    parser.add_argument(
        "--seed", type=int, default=defaults.seed, help="for choosing those pairs (default: %(default)s)"
    )
    parser.add_argument(
        "-T",
        dest="options",
        metavar="NAME=VALUE",
        type=_option,
        action="append",
        default=[],
        help="choose the benchmark's data as for its task, such as -T source=local",
    )
    parser.epilog = "Exits with 0 if every row got a class, 2 if the input is faulty, and 1 if scoring a row failed."


def run(args: argparse.Namespace) -> int:
    settings = Settings(args.threshold, args.max_pairs, args.seed)
    options = dict(args.options)
    if args.output:
        _check_output(args.output, [args.file, Path(args.benchmark), *map(Path, options.values())])
    submissions = read_submissions(args.file)
    if not all(submission.error for submission in submissions):
        match_problems(submissions, _load(args.benchmark, options))
    faulty = [submission for submission in submissions if submission.error]
    usable = [submission for submission in submissions if not submission.error]
    if not usable:
        raise ExpectoError(f"no row of {args.file} can be scored:\n{_faults(faulty)}")
    if faulty:
        print(f"expecto score: these rows get no class:\n{_faults(faulty)}", file=sys.stderr)

    with progress_bar(len(usable), "rows") as advance:
        anyio.run(grade_submissions, usable, settings, advance)
    if args.output:
        with atomic_write(args.output) as file:
            file.write(f"{json.dumps([submission.to_json() for submission in submissions], indent=2)}\n".encode())
    if len(submissions) <= _ROWS_LISTED or not args.output:
        print(
            _table([("id", "class", "strict", "accepts right", "rejects wrong", ""), *map(_row, submissions)]),
            end="\n\n",
        )
    print(_totals(submissions))
    if failed := [submission for submission in usable if submission.error]:
        print(f"expecto score: scoring these rows failed:\n{_faults(failed)}", file=sys.stderr)
    return 2 if faulty else 1 if failed else 0


def _number(text: str) -> float:
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number") from None
    return int(number) if number.is_integer() else number


def _option(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")
    return name, value


def _check_output(output: Path, inputs: Sequence[Path]) -> None:
    """Before the scoring, whose results would otherwise be lost."""
    if os.path.isdir(output):
        raise ExpectoError(f"--output {output} is a folder. Name a file.")
    if os.path.isfile(output) and any(os.path.isfile(path) and output.samefile(path) for path in inputs):
        raise ExpectoError(f"--output {output} would overwrite an input. Name another file.")
    folder = next(parent for parent in output.absolute().parents if os.path.exists(parent))
    is_device = os.path.exists(output) and not output.is_file()
    if not is_device and not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise ExpectoError(f"cannot write {output}: {folder} is not a folder that you may write to")


def _load(benchmark: str, options: dict[str, str]) -> list[Problem]:
    importlib.import_module("expecto_tasks._registry")
    name = benchmark.removeprefix("expecto_tasks/")
    if name in benchmark_names():
        return load_benchmark(name, **options)
    if not os.path.exists(benchmark) and "://" not in benchmark:
        raise ExpectoError(
            f"{benchmark} is neither a dataset file nor one of the benchmarks {', '.join(benchmark_names())}"
            f"{did_you_mean(name, benchmark_names())}"
        )
    return load_benchmark("defects4j" if _is_trace(Path(benchmark)) else "custom", **options | {"dataset": benchmark})


def _is_trace(path: Path) -> bool:
    """Whether the file is in the format of the Defects4J benchmark. Its own reader reports what is wrong with it."""
    try:
        first = next(read_records(path), None)
    except ExpectoError:
        return False
    return first is not None and isinstance(first.value, dict) and "method_dumps" in first.value


def _faults(submissions: Sequence[Submission]) -> str:
    lines = [printable(f"  {submission.where}: {submission.error}") for submission in submissions[:_FAULTS_LISTED]]
    more = [f"  and {len(submissions) - len(lines):,} more"] if len(submissions) > len(lines) else []
    return "\n".join(lines + more)


def _row(submission: Submission) -> tuple[str, ...]:
    grade = submission.grade
    if grade is None:
        return submission.id, "-", "-", "-", "-", _cut(submission.error or "")
    right, wrong = grade.counts["correct"], grade.counts[grade.negatives]
    return (
        submission.id,
        grade.classification,
        {True: "yes", False: "no", None: "-"}[grade.strict],
        f"{right.accepted:,}/{right.total:,}" if right.total else "-",
        f"{wrong.rejected:,}/{wrong.total:,}" if wrong.total else "-",
        _cut(_note(grade)),
    )


def _note(grade: Grade) -> str:
    if grade.reason:
        return grade.reason
    for item in grade.counterexamples:
        if item.outcome == "raised" and item.pair == "correct":
            return item.explanation
        if item.outcome == ("rejected" if item.pair == "correct" else "accepted"):
            pair = " for ".join(filter(None, (item.output, item.input)))  # A Java test has no output of its own.
            return f"{'rejects' if item.pair == 'correct' else 'lets through'} {pair}"
    return f"{grade.undecided:,} pairs undecided" if grade.undecided else ""


def _cut(text: str) -> str:
    line = text.partition("\n")[0]
    return line if len(line) <= _NOTE_WIDTH else f"{line[: _NOTE_WIDTH - 3]}..."


def _totals(submissions: Sequence[Submission]) -> str:
    grades = [submission.grade for submission in submissions if submission.grade]
    rows = [("class", "count", "share", "strict", "")]
    for name in CLASSES:
        found = [grade for grade in grades if grade.classification == name]
        strict = sum(grade.strict is True for grade in found)
        rows.append((name, f"{len(found):,}", f"{len(found) / (len(grades) or 1):.1%}", f"{strict:,}", MEANINGS[name]))
    if errors := len(submissions) - len(grades):
        rows.append(("none", f"{errors:,}", "", "", "not scored"))
    return _table(rows)


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(printable("  ".join(map(str.ljust, row, widths))).rstrip() for row in rows)

"""APPS rows as problems."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from expecto_tasks.apps import upstream
from expecto_tasks.apps.checkers import CHECKERS
from expecto_tasks.apps.formats import FORMATS_FILE, Format, formats
from expecto_tasks.apps.notation import MisfitError
from expecto_tasks.core.benchmarks import register_benchmark
from expecto_tasks.core.download import DataError, file_sha256
from expecto_tasks.core.examples import visible_examples
from expecto_tasks.core.json_stream import TextError, parse_json
from expecto_tasks.core.locations import data_dir
from expecto_tasks.core.negatives import IsRight, build_pairs
from expecto_tasks.core.problem import AssertionContext, Origin, Pair, Problem
from expecto_tasks.core.store import cached_problems, save_pairs
from expecto_tasks.custom.dataset import Conventions, load_source

VERSION = 1
"""Raise it when a checker or the reading of tests changes. A change to the formats is noticed without it."""

logger = logging.getLogger(__name__)


def load_apps(source: str = "upstream", dataset: str | None = None) -> list[Problem]:
    several_right = tuple(str(number) for number in formats() if _is_right(number))
    return load_source(Conventions("apps", "apps.json", several_right), _load_upstream, source, dataset)


def record_to_problem(record: dict[str, Any], origin: Origin) -> Problem:
    """A test that does not fit the problem's format is left out and counted."""
    number = int(record["problem_id"] if "problem_id" in record else record["id"])
    if number not in formats():
        raise DataError(f"APPS {number} is not one of the paper's 127 problems, so it has no signature")
    if not isinstance(record.get("question"), str):
        raise DataError(f"APPS {number} has no `question`")
    format_ = formats()[number]
    correct, left_out = _read_tests(number, format_, record.get("input_output"))
    pairs = build_pairs(str(number), correct, format_.signature, _is_right(number), left_out=left_out)
    return Problem(
        id=str(number),
        description=record["question"].strip(),
        signature=format_.signature,
        examples=tuple(visible_examples(correct)),
        assertions=AssertionContext("python", tuple(name for name, _ in format_.signature.parameters)),
        origin=origin,
        pairs_sha256=save_pairs(pairs),
        notes=format_.notes,
        tags={"difficulty": str(record["difficulty"])} if record.get("difficulty") else {},
    )


def _load_upstream() -> list[Problem]:
    path = upstream.fetch_apps()
    # The file may be the whole gigabyte, so it is hashed only when it has changed.
    status = path.stat()
    key = ["apps", VERSION, file_sha256(FORMATS_FILE), str(path), status.st_size, status.st_mtime_ns, not data_dir()]
    problems = cached_problems(key, lambda: sorted(_problems_in(path), key=lambda problem: int(problem.id)))
    if not problems:
        raise DataError(f"{path} has none of the paper's problems. It must be the test split, {upstream.URL}.")
    if len(problems) < len(formats()):
        logger.warning("%s has only %d of the paper's %d APPS problems.", path, len(problems), len(formats()))
    return problems


def _problems_in(path: Path) -> Iterator[Problem]:
    downloaded = data_dir() is None
    origin = Origin("apps", {}, upstream.URL if downloaded else str(path), file_sha256(path), papers_data=downloaded)
    for _, record in upstream.wanted_records(path):
        try:
            yield record_to_problem(record.value, origin)
        except DataError as error:
            raise DataError(f"{record.where}: {error}") from None


def _read_tests(number: int, format_: Format, given: Any) -> tuple[list[Pair], Counter[str]]:
    try:
        tests = parse_json(given) if isinstance(given, str) else given
        texts = list(zip(tests["inputs"], tests["outputs"], strict=True))
    except (TextError, KeyError, TypeError, ValueError):
        raise DataError(f"APPS {number}: `input_output` must hold `inputs` and `outputs`, of one length") from None
    correct, misfits = [], []
    for input_text, output_text in texts:
        try:
            correct.append(format_.read(_text(input_text), _text(output_text)))
        except MisfitError as error:
            misfits.append(error)
    if not correct:
        raise DataError(f"APPS {number} has no test that fits its statement{f': {misfits[0]}' if misfits else ''}")
    if misfits:
        logger.warning("APPS %d: %d tests are left out. In the first: %s.", number, len(misfits), misfits[0])
    return correct, Counter("does not fit the statement's format" for _ in misfits)


def _text(given: Any) -> str:
    """Some rows of APPS give a text as a list of its lines."""
    return "\n".join(map(str, given)) if isinstance(given, list) else str(given)


def _is_right(number: int) -> IsRight | None:
    if checker := CHECKERS.get(number):
        return lambda candidate, _: checker(*candidate.values)
    if formats()[number].case_is_free:
        return lambda candidate, expected: str(candidate.outputs).upper() == str(expected.outputs).upper()
    return None


register_benchmark("apps", load_apps)

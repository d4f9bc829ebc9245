"""Loading HumanEval+ v0.1.10 (Liu et al., NeurIPS 2023), which is prepared once and then cached."""

import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

import anyio

from expecto_tasks.core.benchmarks import register_benchmark
from expecto_tasks.core.confine import require_confinement
from expecto_tasks.core.download import DataError, fetch, file_sha256
from expecto_tasks.core.problem import Origin, Problem
from expecto_tasks.core.progress import progress_bar
from expecto_tasks.core.records import Record, read_records
from expecto_tasks.core.store import cached_problems
from expecto_tasks.core.workers import WorkerKilled, run_in_worker, worker_count
from expecto_tasks.custom.dataset import Conventions, load_source
from expecto_tasks.humaneval_plus.checkers import CHECKERS
from expecto_tasks.humaneval_plus.signatures import annotations_text

VERSION = 1
"""Raise it when the same file would give other problems."""

FILE = "humaneval_plus/HumanEvalPlus.jsonl.gz"
URL = (
    "https://raw.githubusercontent.com/evalplus/humanevalplus_release/"
    "200defce9e3429d28ca215b6dd061c0f7f31c18b/HumanEvalPlus.jsonl.gz"
)
SHA256 = "272720b90ac375502c8ed23cd791c2a93dfb22a911641a494da74a426c09f101"

_CONVENTIONS = Conventions(
    benchmark="humaneval_plus",
    authors_file="human_eval_plus.json",
    several_right=tuple(CHECKERS),
    draws_examples=True,
    result_name="return_value",
)
_PREPARE = "expecto_tasks.humaneval_plus.preparation:record_to_problem"
_PREPARE_SECONDS = 1800.0


def load_humaneval_plus(source: str = "upstream", dataset: str | None = None) -> list[Problem]:
    return load_source(_CONVENTIONS, _load_upstream, source, dataset)


def _load_upstream() -> list[Problem]:
    path = fetch(FILE, URL, SHA256)
    sha256 = file_sha256(path)
    pinned = sha256 == SHA256
    origin = Origin("humaneval_plus", {}, URL if pinned else str(path), sha256, papers_data=pinned)
    return cached_problems([VERSION, asdict(origin), annotations_text()], lambda: _prepare_file(path, origin))


def _prepare_file(path: Path, origin: Origin) -> list[Problem]:
    require_confinement(host=True)
    records = list(read_records(path))
    if not records:
        raise DataError(f"{path} has no records")
    print("Preparing HumanEval+, which is done once: running its canonical solutions.", file=sys.stderr)
    problems = []
    # A task may be loaded within an event loop or outside one, so each thread runs a loop of its own.
    threads = ThreadPoolExecutor(worker_count())
    try:
        with progress_bar(len(records), "problems") as advance:
            for problem in threads.map(lambda record: anyio.run(_prepare, record, origin), records):
                problems.append(problem)
                advance()
    finally:
        threads.shutdown(cancel_futures=True)
    print(describe_tests(problems), file=sys.stderr)
    return problems


async def _prepare(record: Record, origin: Origin) -> Problem:
    try:
        problem: Problem = await run_in_worker(_PREPARE, record.value, origin, timeout=_PREPARE_SECONDS)
    except (DataError, WorkerKilled) as error:
        raise DataError(f"{record.where}: {error}") from None
    return problem


def describe_tests(problems: Sequence[Problem]) -> str:
    """How many tests were kept, and why the others were not."""
    left_out = sum((Counter(problem.tags["left_out"]) for problem in problems), Counter[str]())
    kept = sum(problem.tags["tests"] for problem in problems)
    reasons = "".join(f" Left out {count:,} where {reason}." for reason, count in left_out.most_common())
    return f"Kept {kept:,} of {kept + left_out.total():,} tests.{reasons}"


register_benchmark("humaneval_plus", load_humaneval_plus)

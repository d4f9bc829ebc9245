"""Datasets in the artifact's format: a user's own, and those of the paper's authors."""

import dataclasses
import hashlib
import logging
import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from expecto_tasks.core import codec
from expecto_tasks.core.benchmarks import register_benchmark
from expecto_tasks.core.download import AUTHORS_ARCHIVE, fetch_authors_file
from expecto_tasks.core.locations import data_dir
from expecto_tasks.core.problem import Origin, Problem
from expecto_tasks.core.records import FileError
from expecto_tasks.core.store import cached_problems
from expecto_tasks.custom.problems import Conventions, RecordError, record_to_problem
from expecto_tasks.custom.sources import Source, open_source
from expecto_tasks.dsl.errors import printable
from expecto_tasks.errors import ExpectoError

__all__ = ["Conventions", "DatasetError", "load_custom", "load_dataset_file", "load_source", "origin_of_record"]

VERSION = 1
"""Raise it when the same file would give other problems."""

_NO_CONVENTIONS = Conventions()
_UNREADABLE = "unreadable_records"

logger = logging.getLogger(__name__)


class DatasetError(ExpectoError):
    """A dataset cannot be used as it is."""


def load_dataset_file(
    dataset: str | os.PathLike[str], split: str | None = None, conventions: Conventions = _NO_CONVENTIONS
) -> list[Problem]:
    """The problems of a file, or of a Hugging Face dataset. One ``DatasetError`` lists every faulty record."""
    source = open_source(os.fspath(dataset), split)
    options = {"dataset": source.name} | ({"split": split} if split else {})
    return _load(source, Origin(conventions.benchmark, options, source.name, source.sha256), conventions)


def load_custom(dataset: Any = None, split: str | None = None) -> list[Problem]:
    if dataset is None:
        raise DatasetError("the benchmark `custom` needs your problems: add -T dataset=FILE")
    return load_dataset_file(_dataset_name(dataset), split)


def load_source(
    conventions: Conventions, load_upstream: Callable[[], list[Problem]], source: str, dataset: Any
) -> list[Problem]:
    """What a benchmark's ``source`` and ``dataset`` options ask for. Its registered loader must take both."""
    if source not in ("upstream", "authors"):
        raise DatasetError(f"`source` must be upstream or authors, not {source!r}. For a file, use -T dataset=FILE.")
    if dataset is not None:
        if source == "authors":
            raise DatasetError("give `dataset` or `source=authors`, not both")
        return load_dataset_file(_dataset_name(dataset), conventions=conventions)
    if source == "upstream":
        return load_upstream()
    file = open_source(str(fetch_authors_file(conventions.authors_file)))
    address = file.name if data_dir() else f"{conventions.authors_file} in {AUTHORS_ARCHIVE}"
    origin = Origin(conventions.benchmark, {"source": source}, address, file.sha256, papers_data=True)
    problems = _load(file, origin, conventions)
    if unreadable := problems[0].tags.get(_UNREADABLE):
        logger.warning("These records of %s are left out:\n%s", file.name, "\n".join(unreadable))
    return problems


def origin_of_record(benchmark: str, record: Any) -> Origin:
    """For a record that comes alone, as to a task's ``record_to_sample``."""
    return Origin(benchmark, {}, "a single record", hashlib.sha256(codec.dumps(record).encode()).hexdigest())


def _dataset_name(option: Any) -> str | os.PathLike[str]:
    """Undoes what Inspect makes of ``-T dataset=2024`` and ``-T dataset=a,b.json``: a number and a list."""
    if isinstance(option, os.PathLike):
        return option
    return ",".join(map(str, option)) if isinstance(option, list) else str(option)


def _load(source: Source, origin: Origin, conventions: Conventions) -> list[Problem]:
    key = ["custom", VERSION, dataclasses.asdict(origin), dataclasses.asdict(conventions)]
    return cached_problems(key, lambda: _checked_problems(source, origin, conventions))


def _checked_problems(source: Source, origin: Origin, conventions: Conventions) -> list[Problem]:
    problems: list[Problem] = []
    faults: list[str] = []
    try:
        records = source.records(lambda error: faults.append(printable(str(error))))
        for result in _results(records, origin, conventions):
            if isinstance(result, Problem):
                problems.append(result)
            else:
                faults.append(printable(result))
    except FileError as error:
        if not faults:
            raise
        raise DatasetError("\n  ".join([f"{error}. Other faults come before it:", *faults])) from None
    if faults and not (origin.papers_data and problems):
        raise DatasetError("\n  ".join([f"{source.name} has faulty records, so nothing was run:", *faults]))
    if not problems:
        raise DatasetError(f"{source.name} has no records")
    if faults:  # Kept with the problems, so that later runs and their logs tell of it too.
        problems[0] = dataclasses.replace(problems[0], tags={**problems[0].tags, _UNREADABLE: faults})
    return problems


def _results(records: Iterable[tuple[str, Any]], origin: Origin, conventions: Conventions) -> Iterator[Problem | str]:
    """Each record's problem, or its faults."""
    places: dict[str, str] = {}
    for place, record in records:
        try:
            problem = record_to_problem(record, origin, conventions)
            problem_id, faults = problem.id, []
        except RecordError as error:
            problem, problem_id, faults = None, error.problem_id or "", list(error.faults)
        # Inspect takes "07" and "7" for the same sample.
        identity = problem_id.lstrip("0") if problem_id.isdecimal() else problem_id
        if problem_id and identity in places:
            faults.append(f"`problem_id`: is also that of {places[identity]}")
        elif problem_id:
            places[identity] = place
        yield from (f"{place}{f', problem {problem_id}' if problem_id else ''}: {fault}" for fault in faults)
        if problem and not faults:
            yield problem


register_benchmark("custom", load_custom)

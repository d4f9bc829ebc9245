"""Benchmarks by name, so that a scorer can get a problem's pairs back without knowing any benchmark."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any

from expecto_tasks.core.problem import Problem
from expecto_tasks.core.store import MissingPairs, StoredPairs
from expecto_tasks.errors import ExpectoError

_LOADERS: dict[str, Callable[..., Iterable[Problem]]] = {}


def register_benchmark(name: str, load: Callable[..., Iterable[Problem]]) -> None:
    """``load(**problem.origin.options)`` must give the problem again, and leave its pairs in the store."""
    _LOADERS[name] = load


def benchmark_names() -> list[str]:
    return sorted(_LOADERS)


def load_benchmark(name: str, /, **options: Any) -> list[Problem]:
    if name not in _LOADERS:
        raise ExpectoError(f"there is no benchmark named {name!r}. The benchmarks are {', '.join(benchmark_names())}.")
    signature = inspect.signature(_LOADERS[name])
    try:
        signature.bind(**options)
    except TypeError as error:
        raise ExpectoError(f"the options of the benchmark {name} are wrong: {error}") from None
    return list(_LOADERS[name](**options))


def ensure_pairs(problem: Problem) -> StoredPairs:
    """The problem's pairs. If the cache lacks them, this prepares the benchmark again, which can take a minute."""
    try:
        return StoredPairs(problem.pairs_sha256)
    except MissingPairs:
        load_benchmark(problem.origin.benchmark, **problem.origin.options)
    try:
        return StoredPairs(problem.pairs_sha256)
    except MissingPairs as error:
        raise MissingPairs(
            f"{problem.origin.source} no longer gives the pairs that problem {problem.id} was run on. Use the data "
            f"with SHA-256 {problem.origin.sha256} and the version of expecto-tasks that wrote the log, or classify "
            "its specifications on today's pairs with `expecto score`."
        ) from error

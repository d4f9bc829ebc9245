"""The cache of prepared benchmarks: pairs by the hash of their content, and lists of problems by a key.

A pair file is a line of JSON that lists the pairs by number, then one line for each distinct input or output. An
input that is in twenty pairs is stored, read and converted once, and a pair's size is known without reading it.
"""

import hashlib
import json
import zlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from expecto_tasks.core import codec
from expecto_tasks.core.files import atomic_write
from expecto_tasks.core.locations import cache_dir
from expecto_tasks.core.pairs import DERIVATION, KINDS, Kind, PairSet
from expecto_tasks.core.problem import Pair, Problem
from expecto_tasks.core.problem_json import problem_from_json, problem_to_json
from expecto_tasks.errors import ExpectoError

VERSION = 1


class MissingPairs(ExpectoError):
    """The cache has no intact copy of some pairs. ``benchmarks.ensure_pairs`` makes one."""


class Row(NamedTuple):
    """A stored pair, as the numbers of its two values."""

    inputs: int
    outputs: int
    filled: tuple[int, ...]


class StoredPairs:
    """A verified pair file, whose values are parsed on demand."""

    def __init__(self, sha256: str) -> None:
        header, *self._lines = _read_verified(sha256).split(b"\n")
        facts = json.loads(header)
        self.rows: Mapping[Kind, list[Row]] = {
            kind: [Row(inputs, outputs, tuple(filled)) for inputs, outputs, *filled in facts[kind]] for kind in KINDS
        }
        self.soundness: Literal["share", "any"] = facts["soundness"]
        self.strict_applies: bool = facts["strict_applies"]
        self.left_out: Mapping[str, int] = facts["left_out"]
        self._values: dict[int, tuple[Any, ...]] = {}

    def size(self, number: int) -> int:
        """A value's length as text."""
        return len(self._lines[number])

    def parse(self, number: int) -> tuple[Any, ...]:
        return tuple(codec.loads(self._lines[number]))

    def pair(self, row: Row) -> Pair:
        """Pairs share their values, so nothing may change one."""
        for number in (row.inputs, row.outputs):
            if number not in self._values:
                self._values[number] = self.parse(number)
        return Pair(self._values[row.inputs], self._values[row.outputs], row.filled)


def save_pairs(pairs: PairSet) -> str:
    """Stores the pairs, and gives the hash by which they are found."""
    numbers: dict[str, int] = {}
    seen: dict[int, tuple[int, tuple[Any, ...]]] = {}  # Holds each tuple, so that its id is not used again.

    def number(values: tuple[Any, ...]) -> int:
        if id(values) not in seen:
            seen[id(values)] = numbers.setdefault(codec.dumps(list(values)), len(numbers)), values
        return seen[id(values)][0]

    header: dict[str, Any] = {
        "version": VERSION,
        "soundness": pairs.soundness,
        "strict_applies": pairs.strict_applies,
        "left_out": dict(sorted(pairs.left_out.items())),
        **{kind: [[number(p.inputs), number(p.outputs), *p.filled] for p in getattr(pairs, kind)] for kind in KINDS},
    }
    content = "\n".join([json.dumps(header, separators=(",", ":")), *numbers]).encode("ascii")
    sha256 = hashlib.sha256(content).hexdigest()
    with atomic_write(_pair_file(sha256)) as file:
        file.write(zlib.compress(content, level=1))
    return sha256


def load_pairs(sha256: str) -> PairSet:
    stored = StoredPairs(sha256)
    correct, incorrect, near_misses = ([stored.pair(row) for row in stored.rows[kind]] for kind in KINDS)
    return PairSet(correct, incorrect, near_misses, stored.soundness, stored.strict_applies, stored.left_out)


def cached_problems(key: Any, build: Callable[[], Iterable[Problem]]) -> list[Problem]:
    """The problems that ``build`` gives, built once for each ``key`` even if several processes ask together.

    The key is JSON, and must hold all that the problems depend on, such as the hashes of data and annotations.
    """
    from filelock import FileLock  # It imports asyncio, which a worker does without.

    digest = hashlib.sha256(json.dumps([VERSION, DERIVATION, key], sort_keys=True).encode()).hexdigest()
    path = cache_dir() / "problems" / f"{digest}.json"
    if (problems := _read_problems(path)) is not None:
        return problems
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        held = FileLock(path.with_suffix(".lock")).acquire()
    except OSError as error:
        raise ExpectoError(
            f"cannot write to the cache in {cache_dir()}: {error.strerror}. Set EXPECTO_CACHE_DIR to another folder."
        ) from error
    with held:
        if (problems := _read_problems(path)) is None:
            problems = list(build())
            with atomic_write(path) as file:
                file.write(json.dumps([problem_to_json(problem) for problem in problems]).encode())
    return problems


def _read_problems(path: Path) -> list[Problem] | None:
    try:
        problems = [problem_from_json(item) for item in json.loads(path.read_bytes())]
    except (OSError, ValueError):
        return None
    return problems if all(_pair_file(problem.pairs_sha256).is_file() for problem in problems) else None


def _pair_file(sha256: str) -> Path:
    # The hash may come from a log, and a damaged file of this name is deleted.
    if len(sha256) != 64 or not sha256.isalnum():
        raise MissingPairs(f"{sha256!r} is not the hash of any pairs")
    return cache_dir() / "pairs" / sha256


def _read_verified(sha256: str) -> bytes:
    path = _pair_file(sha256)
    try:
        content = zlib.decompress(path.read_bytes())
    except OSError as error:
        raise MissingPairs(f"cannot read the pairs in {path}: {error.strerror}") from error
    except zlib.error:
        content = b""
    if hashlib.sha256(content).hexdigest() != sha256:
        path.unlink(missing_ok=True)  # So that the benchmark is prepared again.
        raise MissingPairs(f"the pairs in {path} were damaged")
    return content

"""DeepSynth's tasks as problems. A task's program is used here to make its hidden tests, and goes no further."""

import hashlib
import sys
from collections.abc import Iterator, Sequence
from itertools import islice

from expecto_tasks.core.benchmarks import register_benchmark
from expecto_tasks.core.deepcoder import Kind, Program
from expecto_tasks.core.download import DataError, file_sha256
from expecto_tasks.core.induction import FUNCTION, show_example
from expecto_tasks.core.negatives import build_pairs
from expecto_tasks.core.problem import AssertionContext, Origin, Pair, Parameter, Problem, Signature
from expecto_tasks.core.store import cached_problems, save_pairs
from expecto_tasks.deepsynth import upstream
from expecto_tasks.deepsynth.generator import generate
from expecto_tasks.deepsynth.hidden_tests import hidden_tests
from expecto_tasks.dsl.types import INT, ListType
from expecto_tasks.errors import ExpectoError

VERSION = 1
"""Of the descriptions, the generator and the hidden tests."""

LEVELS = (1, 2, 3, 4, 5)
Difficulty = int | str | Sequence[int | str] | None

_TYPES = {"LIST": ListType(INT), "INT": INT}
_NAMES = {"LIST": ("xs", "ys", "zs"), "INT": ("n", "m", "k")}

# But for the header and the examples it is the same for every task, so it tells nothing of the program.
_DESCRIPTION = """\
The function `{header}` is known only by these examples:

{examples}

It is a short chain of simple steps on integers and lists of integers. A step may sort or reverse a list; keep or drop \
its first elements; pick one element, the least or the greatest; total a list; do arithmetic on each element (division \
rounds toward zero); keep or count elements by sign or parity; combine two lists element by element, up to the shorter \
length; or accumulate along a list.

Input lists have 1 to 19 elements from -256 to 255, and an integer input is from 0 to 255. The function is only called \
where every step is defined and gives numbers from -256 to 256."""


def load_deepsynth(
    split: str = "test", difficulty: Difficulty = None, source: str = "upstream", count: int = 100, seed: int = 42
) -> list[Problem]:
    """``count`` and ``seed`` are for generated tasks."""
    if split not in ("train", "test"):
        raise ExpectoError(f"split is train or test, not {split!r}")
    if source not in ("upstream", "generated"):
        raise ExpectoError(f"source is upstream or generated, not {source!r}")
    if type(count) is not int or count < 1:
        raise ExpectoError(f"count is a whole number of at least 1, not {count!r}")
    levels = None if difficulty is None else _levels(difficulty)
    if source == "generated":
        return [problem for level in levels or LEVELS for problem in _generated(split, level, count, seed)]
    return [problem for level in levels or upstream.default_levels(split) for problem in _upstream(split, level)]


register_benchmark("deepsynth", load_deepsynth)


def _levels(difficulty: Difficulty) -> list[int]:
    given = difficulty if isinstance(difficulty, list | tuple) else str(difficulty).split(",")
    names = {str(level).strip() for level in given}
    if not names or not names <= set(map(str, LEVELS)):
        raise ExpectoError(f"difficulty is one or more of 1 to 5, as in difficulty=1,2, not {difficulty!r}")
    return sorted(map(int, names))


def _upstream(split: str, level: int) -> list[Problem]:
    path = upstream.level_file(split, level)
    origin = Origin("deepsynth", {"split": split, "difficulty": level}, upstream.ARCHIVE, file_sha256(path))

    def build() -> Iterator[Problem]:
        _announce(level)
        for number, program, examples in upstream.read_tasks(path):
            yield _problem(f"T{level}-{split}-{number}", program, examples, origin, level)

    problems = cached_problems(["deepsynth", VERSION, origin.options, origin.sha256], build)
    if not problems:
        raise DataError(f"{path} has no task without a null output")
    upstream.report_count(path, split, level, len(problems))
    return problems


def _generated(split: str, level: int, count: int, seed: int) -> list[Problem]:
    options = {"split": split, "difficulty": level, "source": "generated", "count": count, "seed": seed}

    def build() -> Iterator[Problem]:
        _announce(level)
        tasks = list(islice(generate(level, split, seed), count))
        sha256 = hashlib.sha256(repr([(str(program), examples) for program, examples in tasks]).encode()).hexdigest()
        origin = Origin("deepsynth", options, "generated", sha256)
        for number, (program, examples) in enumerate(tasks):
            yield _problem(f"T{level}-{split}-generated-{number}", program, examples, origin, level)

    return cached_problems(["deepsynth", VERSION, options], build)


def _announce(level: int) -> None:
    print(f"Preparing DeepSynth's tasks of difficulty {level}, which is done once.", file=sys.stderr)


def _problem(id_: str, program: Program, examples: Sequence[Pair], origin: Origin, level: int) -> Problem:
    hidden = hidden_tests(program, examples)
    if not hidden:
        raise DataError(f"the program of DeepSynth's task {id_} stays in range on no input but its examples")
    signature = Signature(_parameters(program.inputs), (Parameter("result", _TYPES[program.kinds[-1]]),))
    parameters = ", ".join(f"{name}: {type_}" for name, type_ in signature.inputs)
    return Problem(
        id=id_,
        description=_DESCRIPTION.format(
            header=f"{FUNCTION}({parameters}) -> {signature.outputs[0].type}",
            examples="\n".join(map(show_example, examples)),
        ),
        signature=signature,
        examples=tuple(examples),
        assertions=AssertionContext("python", (*(name for name, _ in signature.inputs), "return_value")),
        origin=origin,
        pairs_sha256=save_pairs(build_pairs(id_, [*examples, *hidden], signature)),
        tags={"difficulty": level},
    )


def _parameters(kinds: Sequence[Kind]) -> tuple[Parameter, ...]:
    return tuple(Parameter(_NAMES[kind][kinds[:place].count(kind)], _TYPES[kind]) for place, kind in enumerate(kinds))

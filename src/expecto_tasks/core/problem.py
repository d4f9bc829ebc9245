"""What every benchmark becomes. Solvers and scorers know problems, not benchmarks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from expecto_tasks.dsl.types import Type


class Parameter(NamedTuple):
    name: str
    type: Type


@dataclass(frozen=True)
class Signature:
    """The parameters of a specification's entry: the inputs, then the one or more parts of the output."""

    inputs: tuple[Parameter, ...]
    outputs: tuple[Parameter, ...]

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.inputs + self.outputs

    @property
    def types(self) -> tuple[Type, ...]:
        return tuple(parameter.type for parameter in self.parameters)

    def __str__(self) -> str:
        return f"spec({', '.join(f'{name}: {type_}' for name, type_ in self.parameters)})"


class Pair(NamedTuple):
    """An input with an output, as the raw Python values that an assertion sees."""

    inputs: tuple[Any, ...]
    outputs: tuple[Any, ...]
    filled: tuple[int, ...] = ()
    """Positions in ``outputs`` that the real output lacks and a parser filled in. Near misses leave them alone."""

    @property
    def values(self) -> tuple[Any, ...]:
        return self.inputs + self.outputs


@dataclass(frozen=True)
class Origin:
    """Where a problem's data came from, and how to load it again."""

    benchmark: str
    options: Mapping[str, Any]
    """The JSON keyword arguments with which the benchmark's loader gives this problem again."""
    source: str
    """For people: the upstream address or the file."""
    sha256: str
    """Of the source data."""
    papers_data: bool = False
    """Whether these are the problems and tests on which the paper's figures were measured."""


@dataclass(frozen=True)
class AssertionContext:
    """What an assertion about the problem is written in, and what it can see."""

    language: Literal["python", "java"]
    names: tuple[str, ...]
    """In Python, one name for each of a pair's values. In Java, the method's parameters and ``returnValue``."""
    preamble: str = ""
    """Dataset-supplied Python, such as imports and helper functions, that runs before the assertion."""


@dataclass(frozen=True)
class Problem:
    """Everything that a solver may see. The hidden pairs are in the store, under ``pairs_sha256``."""

    id: str
    description: str
    signature: Signature
    examples: tuple[Pair, ...]
    assertions: AssertionContext
    origin: Origin
    pairs_sha256: str
    wrong_examples: tuple[Pair, ...] = ()
    """Visible incorrect pairs, where the benchmark gives some."""
    notes: str = ""
    """How the signature encodes the values, such as what fills in an absent output. It goes into the prompts."""
    tags: Mapping[str, Any] = field(default_factory=dict)
    """JSON facts for metrics and reports, such as a difficulty. They never go into a prompt."""

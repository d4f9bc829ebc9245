"""How a builtin is declared."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from expecto_tasks.dsl.types import FunctionType, ListType, Type


@dataclass(frozen=True, slots=True)
class TypeVariable(Type):
    """Any type; or a ``number`` (int, real); or a type that is ``ordered`` by ``<`` (int, real, char, string)."""

    name: str
    constraint: Literal["number", "ordered"] | None = None

    def __str__(self) -> str:
        return self.name


T, U, A, K, V = (TypeVariable(name) for name in "TUAKV")
N = TypeVariable("N", "number")
C = TypeVariable("C", "ordered")
L = ListType(T)

Code = str | Callable[..., Any]
"""A Python expression in which ``{0}``, ``{1}`` stand once each for the arguments, or ``f(meter, *arguments)``."""


@dataclass(frozen=True, slots=True)
class ByType:
    """Code that depends on the types at the place of the call."""

    choose: Callable[[FunctionType], Code]


@dataclass(frozen=True, slots=True)
class Builtin:
    """``schemes`` has several types only where they differ in the kind of the first parameter.

    ``code`` is ``None`` where the compiler writes a loop or a test. A ``partial`` builtin can be undefined on defined
    arguments, besides for a NaN. An ``extension`` is one that the Expecto artifact lacks.
    """

    name: str
    parameters: tuple[str, ...]
    schemes: tuple[FunctionType, ...]
    doc: str
    code: Code | ByType | None
    aliases: tuple[str, ...] = ()
    partial: bool = False
    extension: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)

    @property
    def usage(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"

    def code_for(self, type_: FunctionType) -> Code | None:
        return self.code.choose(type_) if isinstance(self.code, ByType) else self.code


def function(*types: Type) -> FunctionType:
    """The type of a function from all but the last of ``types`` to the last."""
    return FunctionType(types[:-1], types[-1])


def declare(
    usage: str,
    schemes: FunctionType | Sequence[FunctionType],
    doc: str,
    code: Code | ByType | None = None,
    *,
    partial: bool = False,
    extension: bool = False,
) -> Builtin:
    """``usage`` is as in ``"average|mean(xs)"``: the name, any other names, and the parameters."""
    names, _, parameters = usage.removesuffix(")").partition("(")
    name, *aliases = names.split("|")
    overloads = (schemes,) if isinstance(schemes, FunctionType) else tuple(schemes)
    return Builtin(name, tuple(parameters.split(", ")), overloads, doc, code, tuple(aliases), partial, extension)

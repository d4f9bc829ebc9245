"""A function as a problem for the search, and what the search finds as a readable file. The body is never read."""

import enum
import inspect
import json
import typing
from collections.abc import Iterator, Sequence

from expecto_tasks.core.annotations import encoding_notes
from expecto_tasks.core.problem import AssertionContext, Origin, Pair, Problem, Signature
from expecto_tasks.dsl.errors import printable
from expecto_tasks.errors import ExpectoError
from expecto_tasks.own_code.function import RETURN, Function, describe
from expecto_tasks.own_code.target import Target

_PRECONDITIONS = (
    "This specification will also be tried on generated inputs. If the description allows only some inputs, say which "
    "in `require` statements at the start of `spec`. Require nothing that the description does not."
)


def problem_for(target: Target, signature: Signature, examples: Sequence[Pair]) -> Problem:
    docstring = inspect.getdoc(target.function.call)
    if not docstring:
        raise ExpectoError(f"`{target.attribute}` in {target.path} has no docstring. Say there what it should return.")
    return Problem(
        id=target.attribute,
        description=f"The documentation of the Python function `{target.attribute}`:\n\n{docstring}",
        signature=signature,
        examples=tuple(examples),
        assertions=AssertionContext("python", tuple(name for name, _ in signature.parameters)),
        origin=Origin(benchmark="", options={}, source=str(target.path), sha256=""),
        pairs_sha256="",  # There are no hidden pairs.
        notes=" ".join([encoding_notes(signature), *_choices(target.function), _PRECONDITIONS]).strip(),
    )


def _choices(function: Function) -> Iterator[str]:
    """What the annotations say and the language's types cannot: the values of enumerations and literals."""
    for name in (*function.input_names, RETURN):
        for hint in function.hints_within(name):
            if isinstance(hint, enum.EnumType):
                members = ", ".join(map(json.dumps, hint.__members__))
                yield f"In {describe(name)}, a `{hint.__name__}` is a string, the member's name: one of {members}."
            elif typing.get_origin(hint) is typing.Literal:
                yield f"The Python type of {describe(name)} has a `{str(hint).removeprefix('typing.')}`."


def file_text(specification: str, target: Target, model: str) -> str:
    header = f"// The postcondition of {target.attribute} in {target.path.name}, written from its docstring by {model}."
    return f"{printable(header)}\n\n{specification.strip()}\n"

"""A specification tied to the function that it is about."""

import contextlib
import copy
import numbers
from collections.abc import Sequence
from contextvars import ContextVar
from decimal import Decimal
from typing import Any

from expecto_tasks.core.examples import show_bindings
from expecto_tasks.core.fitting import Misfit, fit_all
from expecto_tasks.core.problem import Parameter
from expecto_tasks.core.unions import ANY, is_union
from expecto_tasks.dsl.checker import Checker
from expecto_tasks.dsl.errors import SpecError
from expecto_tasks.dsl.types import (
    CHAR,
    INT,
    NONETYPE,
    REAL,
    STRING,
    ListType,
    MapType,
    MultisetType,
    OptionType,
    RecordType,
    SetType,
    TupleType,
    Type,
)
from expecto_tasks.dsl.verdict import Verdict
from expecto_tasks.own_code.function import RETURN, Function, SignatureError, describe

_SHOWN_CHARACTERS = 300

HUNTING = ContextVar("hunting", default=False)
"""While it is set, ``@ensures`` checks nothing: the hunt wants the result, and judges it itself."""


class Postcondition:
    def __init__(self, function: Function, text: str, origin: str) -> None:
        """``origin`` names the specification in messages. Raises ``SpecError`` or ``SignatureError``."""
        self.function = function
        self.origin = origin
        try:
            self.checker = _checker_for(function, text, origin)
        except SpecError as error:
            error.add_note(f"in {origin}")
            raise
        *self.inputs, self.result = (Parameter(name, type_) for name, type_ in self.checker.parameters)

    def snapshot(self, inputs: Sequence[Any]) -> tuple[Any, ...]:
        """The inputs as the checker takes them, out of reach of the call. Raises ``Misfit``."""
        return copy.deepcopy(fit_all(inputs, self.inputs))

    def judge(self, snapshot: tuple[Any, ...], result: Any) -> Verdict:
        """A result of the wrong type is rejected."""
        try:
            return self.checker.check(*snapshot, self._fitted(result))
        except Misfit:
            return Verdict("reject")

    def explain(self, snapshot: tuple[Any, ...], result: Any) -> str:
        try:
            values = (*snapshot, self._fitted(result))
        except Misfit as error:
            return f"{show_bindings(snapshot, self.inputs, _SHOWN_CHARACTERS)}\n{error}"
        shown = show_bindings(values, [*self.inputs, self.result], _SHOWN_CHARACTERS)
        return f"{shown}\n{self.checker.explain(*values)}"

    def _fitted(self, result: Any) -> Any:
        return fit_all([_rounded(result, self.result.type)], [self.result])[0]


def _rounded(value: Any, type_: Type) -> Any:
    """Python lets a large int or a fraction stand for a float, although no float equals it."""
    match type_:
        case _ if type_ == REAL and isinstance(value, numbers.Rational | Decimal):
            with contextlib.suppress(OverflowError):
                return float(value)
        case OptionType():
            return _rounded(value, type_.element)
        case ListType() if isinstance(value, list | tuple) and type_.element not in (INT, CHAR):
            return [_rounded(item, type_.element) for item in value]
        case TupleType() if isinstance(value, tuple) and len(value) == len(type_.elements):
            return tuple(map(_rounded, value, type_.elements))
        case MapType() if isinstance(value, dict):
            return {key: _rounded(item, type_.value) for key, item in value.items()}
    return value


def _checker_for(function: Function, text: str, origin: str) -> Checker:
    names = (*function.input_names, RETURN)
    declared = [function.declared_type(name) for name in names]
    if None not in declared:
        # This way first, since an entry without annotations takes its types from the function's.
        with contextlib.suppress(SpecError):
            return Checker.parse(text, [type_ for type_ in declared if type_])
    checker = Checker.parse(text)
    if len(checker.parameters) != len(names):
        raise SignatureError(
            f"`spec` in {origin} takes ({', '.join(name for name, _ in checker.parameters)}), but for `{function.name}`"
            f" it must take ({', '.join((*function.input_names, 'result'))}): each argument, and then the result"
        )
    for name, given, (spec_name, wanted) in zip(names, declared, checker.parameters, strict=True):
        bare = None if given else function.container(name)
        if (given and not _can_stand_for(given, wanted)) or (bare and not _can_hold(bare, wanted)):
            shown = bare.__name__ if bare else given
            raise SignatureError(
                f"{describe(name)} of `{function.name}` is {shown}, but `spec` in {origin} has `{spec_name}: {wanted}`"
            )
    return checker


def _can_hold(container: type, wanted: Type) -> bool:
    match wanted:
        case OptionType():
            return _can_hold(container, wanted.element)
        case MapType() | RecordType():
            return container is dict or is_union(wanted)
        case SetType():
            return container is not dict
    return container in (list, tuple) and isinstance(wanted, ListType | MultisetType | TupleType)


def _can_stand_for(given: Type, wanted: Type) -> bool:
    """Whether values annotated as ``given`` are what a specification means by ``wanted``."""
    if given in (wanted, ANY) or (given, wanted) in ((INT, REAL), (STRING, CHAR)):
        return True
    match given, wanted:
        case OptionType(), OptionType():
            return _can_stand_for(given.element, wanted.element)
        case _, OptionType():
            return given == NONETYPE or _can_stand_for(given, wanted.element)
        case RecordType(), _ if is_union(given):
            return all(isinstance(f, OptionType) and _can_stand_for(f.element, wanted) for _, f in given.fields)
        case _, RecordType() if is_union(wanted):
            return any(_can_stand_for(given, field) for _, field in wanted.fields)
        case (ListType(held), ListType(meant) | MultisetType(meant)) | (SetType(held), SetType(meant)):
            return given != STRING and _can_stand_for(held, meant)
        case MapType(), MapType():
            return _all_stand_for((given.key, given.value), (wanted.key, wanted.value))
        case MapType(), RecordType():
            return given == MapType(STRING, ANY)
        case TupleType(), TupleType():
            return _all_stand_for(given.elements, wanted.elements)
        case RecordType(), RecordType() if dict(given.fields).keys() == dict(wanted.fields).keys():
            return all(_can_stand_for(field, dict(wanted.fields)[name]) for name, field in given.fields)
    return False


def _all_stand_for(given: Sequence[Type], wanted: Sequence[Type]) -> bool:
    return len(given) == len(wanted) and all(map(_can_stand_for, given, wanted))

"""A Python function as a specification sees it: named inputs, one result, and what their annotations say."""

import inspect
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import GenericAlias, SimpleNamespace
from typing import Any, ClassVar

from expecto_tasks.core.annotations import AnnotationError, aliased, is_record_class, type_of_hint
from expecto_tasks.core.problem import Parameter, Signature
from expecto_tasks.dsl.types import Type
from expecto_tasks.errors import ExpectoError

RETURN = "return"
"""Python's own key for the result among a function's annotations."""

_RECEIVERS = ("self", "cls")


class SignatureError(ExpectoError, TypeError):
    """A function and a specification that cannot be about the same values."""


@dataclass(frozen=True)
class Function:
    """``*args`` is one input, a list, and ``**kwargs`` is a map. A method's ``self`` or ``cls`` is no input."""

    call: Callable[..., Any]

    def __post_init__(self) -> None:
        if not callable(self.call) or isinstance(self.call, type):
            raise SignatureError(f"{self.call!r} is not a function")
        if inspect.isgeneratorfunction(self.call) or inspect.isasyncgenfunction(self.call):
            raise SignatureError(f"`{self.name}` is a generator, so there is no finished result to check")

    @property
    def name(self) -> str:
        return str(getattr(self.call, "__name__", type(self.call).__name__))

    @cached_property
    def python_signature(self) -> inspect.Signature:
        try:
            return inspect.signature(self.call)
        except ValueError as error:
            raise SignatureError(f"Python cannot tell the parameters of `{self.name}`") from error

    @property
    def has_receiver(self) -> bool:
        return next(iter(self.python_signature.parameters), None) in _RECEIVERS

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        return tuple(self.python_signature.parameters)[self.has_receiver :]

    @property
    def namespace(self) -> dict[str, Any]:
        return getattr(inspect.unwrap(self.call), "__globals__", {})

    def inputs_of(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[Any, ...]:
        """One value for each input, defaults included. Raises ``TypeError`` where the call itself would."""
        bound = self.python_signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return tuple(bound.arguments[name] for name in self.input_names)

    def arguments_for(self, inputs: Sequence[Any]) -> inspect.BoundArguments:
        bound = self.python_signature.bind_partial()
        bound.arguments.update(zip(self.input_names, inputs, strict=True))
        return bound

    def hint(self, name: str) -> Any:
        """The evaluated annotation of an input or of ``RETURN``."""
        parameter = self.python_signature.parameters.get(name)
        annotation = parameter.annotation if parameter else self.python_signature.return_annotation
        if annotation is inspect.Signature.empty:
            raise AnnotationError("there is no annotation")
        # One at a time, so that a name that is not defined yet spoils its own annotation only.
        holder = SimpleNamespace(__annotations__={name: annotation})
        try:
            hint = typing.get_type_hints(holder, self.namespace)[name]
        except (NameError, AttributeError, SyntaxError, TypeError) as error:
            raise AnnotationError(f"cannot read the annotation {annotation!r}: {error}") from None
        if parameter and parameter.kind is parameter.VAR_POSITIONAL:
            return GenericAlias(tuple, (hint, ...))
        if parameter and parameter.kind is parameter.VAR_KEYWORD:
            return GenericAlias(dict, (str, hint))
        return hint

    def declared_type(self, name: str) -> Type | None:
        """``None`` where the annotation is missing or has no counterpart in the language."""
        try:
            return type_of_hint(self.hint(name))
        except AnnotationError:
            return None

    def container(self, name: str) -> type | None:
        """The built-in class of an annotation, which says something even where it is a bare ``list``."""
        try:
            hint = self.hint(name)
        except AnnotationError:
            return None
        cls = typing.get_origin(hint) or hint
        return cls if cls in (list, tuple, set, frozenset, dict) else None

    def hints_within(self, *names: str) -> list[Any]:
        """The annotations that have a type in the language, and all that they are made of, each once."""
        typed = (self.hint(name) for name in names if self.declared_type(name))
        return list({repr(part): part for hint in typed for part in _parts(hint)}.values())

    def signature(self) -> Signature:
        """The entry of a specification for this function, all of which must be annotated."""
        types, faults = [], []
        for name in (*self.input_names, RETURN):
            try:
                types.append(type_of_hint(self.hint(name)))
            except AnnotationError as error:
                faults.append(f"\n  {describe(name)}: {error}")
        if faults:
            raise SignatureError(f"the annotations of `{self.name}` must give every type:{''.join(faults)}")
        result = "result"
        while result in self.input_names:
            result += "_"
        return Signature(tuple(map(Parameter, self.input_names, types)), (Parameter(result, types[-1]),))


def _parts(hint: Any) -> Iterator[Any]:
    yield hint
    if is_record_class(hint):
        inner = [part for part in typing.get_type_hints(hint).values() if typing.get_origin(part) is not ClassVar]
    elif typing.get_origin(hint) is typing.Literal:
        inner = []
    else:
        inner = [aliased(hint)] if aliased(hint) else list(typing.get_args(hint))
    for part in inner:
        yield from _parts(part)


def describe(name: str) -> str:
    return "the result" if name == RETURN else f"the parameter `{name}`"

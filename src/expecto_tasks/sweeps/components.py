"""The tasks and solvers that a sweep can name, and the options that each takes."""

import inspect
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from inspect_ai._util.entrypoints import ensure_entry_points
from inspect_ai._util.error import PrerequisiteError
from inspect_ai._util.registry import registry_find, registry_info, registry_lookup
from pydantic import ConfigDict, TypeAdapter, ValidationError
from rich.text import Text

from expecto_tasks.sweeps.located import SweepError, unknown

Kind = Literal["task", "solver"]
_PREFIX = "expecto_tasks/"


@dataclass(frozen=True)
class Component:
    name: str
    factory: Callable[..., Any]

    @property
    def defaults(self) -> dict[str, Any]:
        return {name: parameter.default for name, parameter in inspect.signature(self.factory).parameters.items()}

    def check(self, option: str, value: Any) -> Any:
        """``value`` as the option's annotation wants it."""
        if option not in self.defaults:
            raise SweepError(unknown(f"option of {self.name}", option, self.defaults))
        annotation = typing.get_type_hints(self.factory).get(option, Any)
        adapter = TypeAdapter(tuple[annotation], config=ConfigDict(arbitrary_types_allowed=True))  # type: ignore[valid-type]
        try:
            return adapter.validate_python((value,), strict=True)[0]
        except ValidationError as error:
            wanted = " or ".join(dict.fromkeys(e["msg"].removeprefix("Input should be ") for e in error.errors()))
            raise SweepError(f"{option} of {self.name} must be {wanted}, not {value!r}") from error

    def accepts(self, option: str, value: Any) -> bool:
        try:
            self.check(option, value)
        except SweepError:
            return False
        return True

    def changed(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """Without the options that repeat a default, so that two spellings of one run are one run."""
        defaults = self.defaults
        return {key: value for key, value in sorted(options.items()) if key not in defaults or value != defaults[key]}

    def create(self, options: Mapping[str, Any]) -> Any:
        defaults = self.defaults
        if missing := [key for key in defaults if defaults[key] is inspect.Parameter.empty and key not in options]:
            raise SweepError(f"{self.name} needs the option {missing[0]}")
        try:
            return self.factory(**self.changed(options))
        except PrerequisiteError as error:
            raise SweepError(plain_message(error)) from error


def plain_message(error: PrerequisiteError) -> str:
    """Inspect's short messages are written in rich's markup."""
    message = error.message
    return (Text.from_markup(message).plain if isinstance(message, str) else str(message)).removeprefix("ERROR: ")


def find(kind: Kind, name: str) -> Component | None:
    """One of ours by its bare name, or that of any installed package as ``package/name``."""
    factory = registry_lookup(kind, name if "/" in name else _PREFIX + name)
    return Component(name.removeprefix(_PREFIX), factory) if callable(factory) else None


def providers() -> list[str]:
    """What may stand before the slash in a model's name."""
    ensure_entry_points()
    entries = registry_find(lambda info: info.type == "modelapi")
    return sorted({registry_info(entry).name.split("/")[-1] for entry in entries})


def component(kind: Kind, name: str) -> Component:
    if found := find(kind, name):
        return found
    ensure_entry_points("expecto_tasks")
    ours = registry_find(lambda info: info.type == kind and info.name.startswith(_PREFIX))
    names = sorted(registry_info(entry).name.removeprefix(_PREFIX) for entry in ours)
    raise SweepError(unknown("benchmark" if kind == "task" else kind, name, names))

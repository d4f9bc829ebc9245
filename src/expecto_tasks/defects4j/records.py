"""Reading the record format of the Expecto artifact: one bug a line, with the executions of each of its methods."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from expecto_tasks.core.fitting import Misfit
from expecto_tasks.core.problem import Pair, Parameter, Signature
from expecto_tasks.core.records import Record
from expecto_tasks.defects4j.irregular import reader, widen
from expecto_tasks.dsl.errors import SpecError
from expecto_tasks.dsl.parser import parse_type
from expecto_tasks.dsl.types import NONETYPE, RecordType, Type
from expecto_tasks.errors import ExpectoError

EXTENSION = "expecto"
"""The key, in a record and in a method's dump, of what ``expecto trace`` adds to the format."""
VERSION = 1

_NAMES = ("param", "entry_self", "exit_self", "ret")
_PLACES = (("entry", "params"), ("entry", "self"), ("exit", "self"), ("exit", "ret"))


class RecordError(ExpectoError):
    """A record that is not in the format."""


@dataclass(frozen=True)
class MethodRecord:
    """One method of a bug, with what its bug's record says about all its methods."""

    id: str
    where: str
    project: str
    bug_id: str
    info: dict[str, Any]
    dump: dict[str, Any]
    traced: dict[str, Any]
    """Empty, unless ``expecto trace`` wrote the record."""


class Executions(NamedTuple):
    signature: Signature
    correct: list[Pair]
    incorrect: list[Pair]
    showable: list[Pair]
    """The correct ones that a model may see."""
    left_out: Counter[str]


def read_methods(records: Iterable[Record], fault: Callable[[str], None]) -> Iterator[MethodRecord]:
    """Each method, one record at a time. ``fault`` is told of those that cannot be read."""
    taken: set[str] = set()
    for record in records:
        try:
            project, bug_id, dumps, traced = _bug(record.value)
        except RecordError as error:
            fault(f"{record.where}: {error}")
            continue
        for number, dump in enumerate(dumps, 1):
            where = f"{record.where}: {project}-{bug_id}, method {number}"
            try:
                info = _field(dump, "method_info", dict)
                name = sample_id(project, bug_id, _field(info, "file", str), _field(info, "signature", str))
                own = traced | _field(dump, EXTENSION, dict, {}) if traced else {}
            except RecordError as error:
                fault(f"{where}: {error}")
                continue
            yield MethodRecord(_unused(name, taken), where, project, bug_id, info, dump, own)


def sample_id(project: str, bug_id: str, file: str, signature: str) -> str:
    """As the authors form it."""
    return f"{project}_{bug_id}_{re.sub(r'[^A-Za-z0-9]+', '_', f'{file}_{signature}').strip('_')}"


def read_executions(method: MethodRecord) -> Executions:
    """The declared types are kept, so that the authors' specifications fit, and an execution they cannot hold is left
    out. Only where that would cost a side more than half of its executions are the types widened instead."""
    left_out: Counter[str] = Counter(_field(method.traced, "left_out", dict, {}))
    sides = [_complete(method.dump, key, left_out) for key in ("corrects", "incorrects")]
    types = [_schema(method.info, part, key) for part, key in _PLACES]
    pairs = [[_pair(execution, types) for execution in side] for side in sides]
    if any(2 * sum(pair is None for pair in side) > len(side) for side in pairs):
        everything = sides[0] + sides[1]
        types = [
            widen(t, [e[part].get(key) for e in everything]) for t, (part, key) in zip(types, _PLACES, strict=True)
        ]
        pairs = [[_pair(execution, types) for execution in side] for side in sides]
    left_out["does not fit the schema"] += sum(pair is None for side in pairs for pair in side)
    correct, incorrect = ([pair for pair in side if pair] for side in pairs)
    showable = [
        pair for pair, execution in zip(pairs[0], sides[0], strict=True) if pair and not execution.get("hidden")
    ]
    parameters = tuple(map(Parameter, _NAMES, types))
    return Executions(Signature(parameters[:2], parameters[2:]), correct, incorrect, showable, +left_out)


def _bug(record: Any) -> tuple[str, str, list[Any], dict[str, Any]]:
    dumps = _field(record, "method_dumps", list)
    traced = _field(record, EXTENSION, dict, {})
    if traced and _field(traced, "version", int) > VERSION:
        raise RecordError(
            f"the trace has version {traced['version']}, and this reads up to {VERSION}. Upgrade expecto-tasks."
        )
    bug_id = record.get("bug_id")
    bug = str(int(bug_id)) if type(bug_id) in (int, float) and bug_id % 1 == 0 else _field(record, "bug_id", str)
    return _field(record, "project", str).strip(), bug.strip(), dumps, traced


def _field(holder: Any, key: str, kind: type, default: Any = None) -> Any:
    kinds = {dict: "an object", list: "an array", str: "text", int: "an integer"}
    if not isinstance(holder, dict):
        raise RecordError(f"expected an object with `{key}`")
    value = default if holder.get(key) is None else holder[key]
    if not isinstance(value, kind):
        raise RecordError(f"`{key}` is missing" if value is None else f"`{key}` must be {kinds[kind]}")
    return value


def _unused(name: str, taken: set[str]) -> str:
    candidate, repeat = name, 1
    while candidate in taken:
        repeat += 1
        candidate = f"{name}_{repeat}"
    taken.add(candidate)
    return candidate


def _schema(info: dict[str, Any], part: str, key: str) -> Type:
    text = _field(_field(info, f"{part}_schema", dict), key, str, "")
    if not text.strip():
        return RecordType(()) if key == "params" else NONETYPE
    try:
        return parse_type(text)
    except SpecError as error:
        raise RecordError(f"`{part}_schema.{key}` is no type: column {error.column}: {error.cause}") from None


def _complete(dump: dict[str, Any], key: str, left_out: Counter[str]) -> list[dict[str, Any]]:
    """The executions that have both ends. The authors' tracer records no exit when an exception passes through."""
    listed = dump[key] if isinstance(dump.get(key), list) else list(_field(dump, key, dict, {}).values())
    complete = [
        e for e in listed if isinstance(e, dict) and all(isinstance(e.get(end), dict) for end in ("entry", "exit"))
    ]
    left_out["no entry or no exit"] += len(listed) - len(complete)
    return complete


def _pair(execution: dict[str, Any], types: list[Type]) -> Pair | None:
    try:
        values = [reader(type_)(execution[part].get(key)) for type_, (part, key) in zip(types, _PLACES, strict=True)]
    except Misfit:
        return None
    return Pair(tuple(values[:2]), tuple(values[2:]))

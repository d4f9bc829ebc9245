"""A problem as JSON, for logs and for the cache."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from expecto_tasks.core import codec
from expecto_tasks.core.problem import AssertionContext, Origin, Pair, Parameter, Problem, Signature
from expecto_tasks.dsl.types import Type
from expecto_tasks.errors import ExpectoError

VERSION = 1


def problem_to_json(problem: Problem) -> dict[str, Any]:
    """Examples become text, since JSON has no tuples and most of its readers no huge integers."""
    return {
        "version": VERSION,
        "id": problem.id,
        "description": problem.description,
        "inputs": [[name, str(type_)] for name, type_ in problem.signature.inputs],
        "outputs": [[name, str(type_)] for name, type_ in problem.signature.outputs],
        "examples": _pairs_to_json(problem.examples),
        "wrong_examples": _pairs_to_json(problem.wrong_examples),
        "assertions": {**asdict(problem.assertions), "names": list(problem.assertions.names)},
        "origin": asdict(problem.origin),
        "pairs_sha256": problem.pairs_sha256,
        "notes": problem.notes,
        "tags": dict(problem.tags),
    }


def problem_from_json(data: Mapping[str, Any]) -> Problem:
    if data["version"] > VERSION:
        raise ExpectoError(
            f"problem {data.get('id')} is stored in format {data['version']}, and this expecto-tasks reads up to "
            f"{VERSION}. Upgrade it."
        )
    return Problem(
        id=data["id"],
        description=data["description"],
        signature=Signature(_parameters(data["inputs"]), _parameters(data["outputs"])),
        examples=_pairs_from_json(data["examples"]),
        wrong_examples=_pairs_from_json(data["wrong_examples"]),
        assertions=AssertionContext(**{**data["assertions"], "names": tuple(data["assertions"]["names"])}),
        origin=Origin(**data["origin"]),
        pairs_sha256=data["pairs_sha256"],
        notes=data["notes"],
        tags=data["tags"],
    )


def _pairs_to_json(pairs: Iterable[Pair]) -> list[str]:
    return [codec.dumps([list(part) for part in pair]) for pair in pairs]


def _pairs_from_json(texts: Iterable[str]) -> tuple[Pair, ...]:
    return tuple(Pair(*map(tuple, codec.loads(text))) for text in texts)


def _parameters(items: Iterable[list[str]]) -> tuple[Parameter, ...]:
    return tuple(Parameter(name, _type(text)) for name, text in items)


@lru_cache(maxsize=1024)
def _type(text: str) -> Type:
    # Inspect imports this module in every run, also in those that never need our parser.
    from expecto_tasks.dsl.parser import parse_type

    return parse_type(text)

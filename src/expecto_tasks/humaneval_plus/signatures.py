"""Our signatures and notes for HumanEval+, which types few of its functions."""

from functools import cache
from importlib.resources import files
from typing import Any

from expecto_tasks.core.annotations import encoding_notes, parse_signature
from expecto_tasks.core.problem import Signature
from expecto_tasks.core.sameness import TOLERANCE
from expecto_tasks.dsl.types import REAL, ListType

_ROUNDING = f"Real results are subject to rounding: compare them within {TOLERANCE:g}, absolute or relative."


def annotations_text() -> str:
    return (files("expecto_tasks.data") / "humaneval_plus.yaml").read_text("utf-8")


def signature_for(problem_id: str) -> Signature | None:
    text = _annotations()["signatures"].get(int(problem_id))
    return text and parse_signature(f"spec({text})")


def notes_for(problem_id: str, signature: Signature) -> str:
    own = _annotations()["notes"].get(int(problem_id), "")
    rounded = signature.outputs[0].type in (REAL, ListType(REAL)) and problem_id != "32"
    return " ".join(filter(None, [encoding_notes(signature), own, _ROUNDING if rounded else ""]))


@cache
def _annotations() -> Any:
    import yaml

    return yaml.safe_load(annotations_text())

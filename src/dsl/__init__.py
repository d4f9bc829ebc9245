"""The specification language: parse a program once, then check it on values."""

from expecto_tasks.dsl.errors import ArgumentError, SpecError
from expecto_tasks.dsl.spec import Spec
from expecto_tasks.dsl.verdict import Verdict

__all__ = ["ArgumentError", "Spec", "SpecError", "Verdict"]

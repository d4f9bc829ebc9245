"""Assertions in a language other than Python, which a benchmark runs on tests of its own instead of on stored pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from expecto_tasks.core.problem import Problem
from expecto_tasks.errors import ExpectoError


class Trial(NamedTuple):
    """An assertion on one test or execution."""

    status: Literal["held", "failed", "raised", "limit"]
    subject: str = ""
    """For people: the test's name, or the call."""
    detail: str = ""


@dataclass(frozen=True)
class AssertionRun:
    invalid: str | None = None
    """Why the assertion could not be run at all, such as the compiler's message."""
    correct: Sequence[Trial] = ()
    incorrect: Sequence[Trial] = ()
    near_misses: Sequence[Trial] = ()


class Runner(Protocol):
    def require(self, problem: Problem) -> None:
        """Raises an ``ExpectoError`` that names whatever is missing for running assertions about the problem."""

    async def run(self, problem: Problem, text: str) -> AssertionRun: ...


_RUNNERS: dict[str, Runner] = {}


def register_runner(language: str, runner: Runner) -> None:
    _RUNNERS[language] = runner


def runner_for(problem: Problem) -> Runner:
    language = problem.assertions.language
    if language not in _RUNNERS:
        raise ExpectoError(f"problem {problem.id} takes assertions in {language}, and nothing here can run them")
    return _RUNNERS[language]


def require_runner(problem: Problem) -> None:
    """Fails, before any model is paid, if assertions about the problem could not be scored."""
    if problem.assertions.language == "python":
        from expecto_tasks.core.confine import require_confinement

        require_confinement()
    else:
        runner_for(problem).require(problem)

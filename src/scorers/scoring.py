"""Grading an answer, as plain code that needs no eval."""

import anyio.to_thread

from expecto_tasks.core.answer import Answer
from expecto_tasks.core.benchmarks import ensure_pairs
from expecto_tasks.core.problem import Problem
from expecto_tasks.core.store import MissingPairs
from expecto_tasks.errors import ExpectoError
from expecto_tasks.scorers.assertions import grade_assertion
from expecto_tasks.scorers.grade import Grade
from expecto_tasks.scorers.jobs import grade_without_counts
from expecto_tasks.scorers.settings import Settings
from expecto_tasks.scorers.specifications import grade_specification

__all__ = ["Settings", "score_answer"]


async def score_answer(problem: Problem, answer: Answer | None, settings: Settings | None = None) -> Grade:
    """No answer, or an invalid one, is W with the reason. A fault of ours is an exception, and never a class."""
    settings = settings or Settings()
    try:
        return await _grade(problem, answer, settings)
    except MissingPairs:
        await anyio.to_thread.run_sync(ensure_pairs, problem)
        return await _grade(problem, answer, settings)


async def _grade(problem: Problem, answer: Answer | None, settings: Settings) -> Grade:
    answer = answer or Answer("specification", "")
    if answer.kind == "program":
        raise ExpectoError(f"the answer to problem {problem.id} is a program, and has no class")
    if not answer.text.strip():
        return await grade_without_counts(problem, settings, answer.kind, f"no {answer.kind}")
    grade = grade_specification if answer.kind == "specification" else grade_assertion
    return await grade(problem, answer.text, settings)

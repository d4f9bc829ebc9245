"""Problems as Inspect's samples, and back."""

from collections.abc import Iterator
from contextlib import contextmanager

from inspect_ai._util.error import PrerequisiteError
from inspect_ai.dataset import Sample
from inspect_ai.log import EvalSample
from inspect_ai.solver import TaskState
from rich.markup import escape

from expecto_tasks.core.problem import Problem
from expecto_tasks.core.problem_json import problem_from_json, problem_to_json
from expecto_tasks.errors import ExpectoError


def to_sample(problem: Problem) -> Sample:
    """The tags are repeated at the top of the metadata, where Inspect's metrics and viewer can group by them."""
    metadata = {**problem.tags, "problem": problem_to_json(problem)}
    return Sample(id=problem.id, input=problem.description, metadata=metadata)


def problem_of(state: TaskState | EvalSample) -> Problem:
    stored = state.metadata.get("problem")
    if not isinstance(stored, dict) or "pairs_sha256" not in stored:
        raise ExpectoError(
            "this sample is not from a task of expecto-tasks, whose solvers and scorers need a signature and pairs. "
            "For problems of your own, use expecto_tasks/custom -T dataset=FILE."
        )
    return problem_from_json(stored)


@contextmanager
def short_errors() -> Iterator[None]:
    """While a task or a solver is made: has Inspect print our errors as a message, with no traceback."""
    try:
        yield
    except ExpectoError as error:
        raise PrerequisiteError(escape(str(error))) from error

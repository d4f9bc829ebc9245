"""What every task that asks for specifications has in common."""

from collections.abc import Callable, Iterable

from inspect_ai import Task
from inspect_ai.util import registry_create

from expecto_tasks.core.problem import Problem
from expecto_tasks.core.samples import short_errors, to_sample
from expecto_tasks.core.selection import ProblemDataset
from expecto_tasks.errors import ExpectoError
from expecto_tasks.scorers.scorer import specification


def specification_task(
    load: Callable[[], Iterable[Problem]],
    *,
    version: int,
    threshold: float,
    max_pairs: int | None,
    seed: int,
) -> Task:
    """A task with the tree search as its solver and the classes as its score."""
    scorer = specification(threshold, max_pairs, seed)  # First, so that a wrong option costs no download.
    with short_errors():
        dataset = [to_sample(problem) for problem in load()]
        if not dataset:
            raise ExpectoError("the benchmark has no problems")
    origin = (dataset[0].metadata or {})["problem"]["origin"]
    return Task(
        dataset=ProblemDataset(dataset, name=origin["benchmark"], location=origin["source"]),
        solver=registry_create("solver", "expecto_tasks/ts"),  # By name, since scorers do not import solvers.
        scorer=scorer,
        fail_on_error=False,
        metadata={"data_source": origin["source"], "data_sha256": origin["sha256"]},
        version=version,
    )

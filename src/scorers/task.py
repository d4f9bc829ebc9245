"""What every task that asks for specifications has in common."""

from collections.abc import Iterable
from typing import Any

from inspect_ai import Task
from inspect_ai.dataset import Sample
from inspect_ai.util import registry_create

from expecto_tasks.core.samples import short_errors
from expecto_tasks.core.selection import ProblemDataset
from expecto_tasks.errors import ExpectoError
from expecto_tasks.scorers.scorer import specification


def specification_task(
    samples: Iterable[Sample], *, version: int, threshold: float, max_pairs: int | None, seed: int, **options: Any
) -> Task:
    """A task with the tree search as its solver and the classes as its score. ``options`` go to ``Task``."""
    with short_errors():
        dataset = list(samples)
        if not dataset:
            raise ExpectoError("the benchmark has no problems")
    origin = (dataset[0].metadata or {})["problem"]["origin"]
    defaults = {
        "dataset": ProblemDataset(dataset, name=origin["benchmark"], location=origin["source"]),
        # By name, since scorers do not import solvers.
        "solver": options.get("solver") or registry_create("solver", "expecto_tasks/ts"),
        "scorer": specification(threshold, max_pairs, seed),
        "fail_on_error": False,
        "metadata": {"data_source": origin["source"], "data_sha256": origin["sha256"]},
    }
    return Task(**{**defaults, **options}, version=version)

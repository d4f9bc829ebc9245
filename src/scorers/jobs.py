"""Work on a problem's pairs that runs no model-written text, sent to a worker that is likely to have them loaded."""

from typing import Any, Literal

from expecto_tasks.core.problem import Problem
from expecto_tasks.core.workers import WorkerKilled, run_in_worker
from expecto_tasks.errors import ExpectoError
from expecto_tasks.scorers.grade import Grade
from expecto_tasks.scorers.settings import Settings

_SECONDS = 300.0
_ATTEMPTS = 3


async def run_job(target: str, problem: Problem, settings: Settings, *args: Any) -> Any:
    """Calls ``target(pairs_sha256, settings, *args)``, again if the worker is killed."""
    sha256 = problem.pairs_sha256
    for _ in range(_ATTEMPTS):
        try:
            return await run_in_worker(target, sha256, settings, *args, timeout=_SECONDS, key=sha256)
        except WorkerKilled as error:
            killed = error
    raise ExpectoError(f"problem {problem.id} could not be scored: {killed}") from killed


async def grade_without_counts(
    problem: Problem, settings: Settings, kind: Literal["specification", "assertion"], reason: str | None
) -> Grade:
    grade: Grade = await run_job("expecto_tasks.scorers.plan:ungraded", problem, settings, kind, reason)
    return grade

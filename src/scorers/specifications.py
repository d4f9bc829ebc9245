"""Grading a specification: sending it to a worker until it is done, and going on when a worker is killed."""

from dataclasses import replace

from expecto_tasks.core.problem import Problem
from expecto_tasks.core.workers import WorkerKilled, run_in_worker
from expecto_tasks.errors import ExpectoError
from expecto_tasks.scorers.grade import Grade
from expecto_tasks.scorers.journal import EXPLAINING, IDLE, Job, new_journal, open_journal
from expecto_tasks.scorers.settings import Settings

ADVANCE = "expecto_tasks.scorers.checking:advance"
JOB_SECONDS = 60.0
"""A backstop only, for what the limits on work miss."""
MAX_KILLS = 8
_MAX_IDLE_KILLS = 2


async def grade_specification(problem: Problem, text: str, settings: Settings) -> Grade:
    kills = idle_kills = 0
    with new_journal() as path:
        job = Job(text, problem.signature, problem.pairs_sha256, settings, path)
        while True:
            try:
                grade: Grade | None = await run_in_worker(ADVANCE, job, timeout=JOB_SECONDS, key=problem.pairs_sha256)
            except WorkerKilled as killed:
                with open_journal(path) as journal:
                    activity = journal.recover()
                if activity == EXPLAINING and job.explain:
                    job = replace(job, explain=False)
                elif activity not in (IDLE, EXPLAINING):
                    kills += 1
                    job = replace(job, check=kills < MAX_KILLS)
                elif (idle_kills := idle_kills + 1) > _MAX_IDLE_KILLS:
                    # No check was running, so this is no fault of the specification, and must not become a class.
                    raise ExpectoError(f"problem {problem.id} could not be scored: {killed}") from killed
            else:
                if grade is not None:
                    return grade

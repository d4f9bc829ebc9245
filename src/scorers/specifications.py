"""Grading a specification: sending it to workers until it is done, and going on when one of them is killed."""

from dataclasses import replace

import anyio

from expecto_tasks.core.problem import Problem
from expecto_tasks.core.workers import WorkerKilled, run_in_worker
from expecto_tasks.errors import ExpectoError
from expecto_tasks.scorers.grade import Grade
from expecto_tasks.scorers.journal import SHARDS, Job, new_journal, open_journal
from expecto_tasks.scorers.settings import Settings

ADVANCE = "expecto_tasks.scorers.checking:advance"
FIRST_SECONDS = 1.0
"""Most samples are done within this, by one worker. The others are then spread over all."""
SLICE_SECONDS = 5.0
BACKSTOP_SECONDS = 60.0
"""For one check, and only for what the limits on work miss."""
MAX_KILLED_CHECKS = 8
_MAX_OTHER_KILLS = 3


async def grade_specification(problem: Problem, text: str, settings: Settings) -> Grade:
    attempts = _Attempts()
    with new_journal() as path:
        first = Job(text, problem.signature, problem.pairs_sha256, settings, path, (*SHARDS,), FIRST_SECONDS, True)
        if isinstance(result := await attempts.run(first), Grade):
            return result
        async with anyio.create_task_group() as tasks:
            for shard in SHARDS:
                tasks.start_soon(
                    attempts.finish, replace(first, shards=(shard,), seconds=SLICE_SECONDS, conclude=False)
                )
        if attempts.other_kills < _MAX_OTHER_KILLS:
            for explain in (True, False):
                if isinstance(result := await attempts.run(replace(first, shards=(), explain=explain)), Grade):
                    return result
    # No check was running, so this is no fault of the specification, and must not become a class.
    raise ExpectoError(f"problem {problem.id} could not be scored: {attempts.last_kill}")


class _Attempts:
    """The jobs of one sample, and how many of them were killed."""

    def __init__(self) -> None:
        self.killed_checks = 0
        self.other_kills = 0
        self.last_kill: WorkerKilled | None = None

    async def run(self, job: Job) -> Grade | bool:
        """As ``checking.advance``, and False if the worker was killed."""
        try:
            timeout = job.seconds + BACKSTOP_SECONDS
            result: Grade | bool = await run_in_worker(ADVANCE, job, timeout=timeout, key=job.pairs_sha256)
        except WorkerKilled as killed:
            with open_journal(job.journal) as journal:
                was_checking = journal.write_off(job.shards)
            self.killed_checks += was_checking
            self.other_kills += not was_checking
            self.last_kill = killed
            return False
        return result

    async def finish(self, job: Job) -> None:
        """After too many kills, the pairs that still wait are given up."""
        while self.killed_checks < MAX_KILLED_CHECKS and self.other_kills < _MAX_OTHER_KILLS:
            if await self.run(job):
                return

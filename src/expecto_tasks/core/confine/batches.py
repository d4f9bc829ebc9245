"""Running a batch of Python jobs, on this machine or in the sample's sandbox."""

import dataclasses
import tempfile
import threading
import time
from typing import TYPE_CHECKING, Any, NamedTuple

from expecto_tasks.core.confine.availability import (
    Confinement,
    ConfinementError,
    given_sandbox,
    last_line,
    note_in_transcript,
    require_confinement,
)
from expecto_tasks.core.confine.child.jobs import DETAIL_LENGTH, LIMIT, OUT_OF_TIME, READY, line
from expecto_tasks.core.confine.launch import (
    BATCH_MODULES,
    PYTHON_ENVIRONMENT,
    Launch,
    command,
    confined_threads,
    hidden_folders,
    run_child,
)
from expecto_tasks.core.confine.limits import Limits

if TYPE_CHECKING:
    from inspect_ai.util import SandboxEnvironment

_OUT_OF_TIME = line(LIMIT, OUT_OF_TIME)
_SANDBOX_OUTPUT = 4 << 20  # Inspect keeps only the end of a longer output.


class Batch(NamedTuple):
    jobs: dict[str, Any]
    """What ``child.jobs`` needs to prepare them."""
    size: int
    limits: Limits
    extra_modules: tuple[str, ...] = ()

    def launch(self, **place: Any) -> Launch:
        request = {**self.jobs, "count": self.size, **dataclasses.asdict(self.limits), **place}
        return Launch((*self.extra_modules, *BATCH_MODULES), "supervise", request)


class Results(NamedTuple):
    """Foreign code can write any bytes here."""

    refusal: bytes | None
    """Why no job could run."""
    lines: list[bytes]
    """One for each job. After a refusal, each is the refusal."""


async def run_batch(batch: Batch) -> Results:
    confinement = require_confinement()
    note_in_transcript(confinement)
    if sandbox := given_sandbox():
        return await _run_in_sandbox(batch, sandbox)
    return await confined_threads.run(lambda abandoned: _run_here(batch, confinement, abandoned))


def run_batch_blocking(batch: Batch) -> Results:
    return _run_here(batch, require_confinement(host=True), threading.Event())


def detail_of(result: bytes) -> str:
    return result[1:].decode("unicode_escape", "replace")[:DETAIL_LENGTH].encode(errors="replace").decode()


def _run_here(batch: Batch, confinement: Confinement, abandoned: threading.Event) -> Results:
    deadline = time.monotonic() + batch.limits.wall_seconds
    with tempfile.TemporaryDirectory(prefix="expecto-") as scratch:
        launch = batch.launch(scratch=scratch, hidden=hidden_folders(), required=confinement.sufficient)
        ended = run_child(
            launch, scratch, lambda _: "time" if abandoned.is_set() or time.monotonic() > deadline else None
        )
    if ended.finding:
        return _results(_OUT_OF_TIME, batch.size)
    if ended.returncode:
        raise ConfinementError(f"The confined process failed with status {ended.returncode}: {last_line(ended.stderr)}")
    return _results(ended.stdout, batch.size)


async def _run_in_sandbox(batch: Batch, sandbox: "SandboxEnvironment") -> Results:
    launch = batch.launch(scratch=None, hidden=[], required=False, output=min(batch.limits.output, _SANDBOX_OUTPUT))
    message = launch.message(portable=True)
    try:
        ended = await sandbox.exec(
            command("python3", message),
            input=message,
            env=PYTHON_ENVIRONMENT,
            timeout=int(batch.limits.wall_seconds),
            timeout_retry=False,
        )
    except TimeoutError:
        return _results(_OUT_OF_TIME, batch.size)
    if not ended.success:
        cause = last_line((ended.stderr or ended.stdout).encode())
        raise ConfinementError(f"The sandbox could not run the code ({cause}). It needs python3, version 3.8 or later.")
    return _results(ended.stdout.encode(), batch.size)


def _results(output: bytes, size: int) -> Results:
    first, *lines = output.removesuffix(b"\n").split(b"\n")
    if first != READY:
        return Results(first, [first] * size)
    if len(lines) != size:
        raise ConfinementError(f"The confined process gave {len(lines)} results for {size} jobs.")
    return Results(None, lines)

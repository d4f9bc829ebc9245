"""Run a sweep: check everything, run what is left, and say what became of each run."""

from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from expecto_tasks.reports.tables import printable
from expecto_tasks.sweeps.execution import execute
from expecto_tasks.sweeps.folders import RunFolder, exclusive, open_folders, remaining, source_of
from expecto_tasks.sweeps.jobs import Job, prepare, require_runnable
from expecto_tasks.sweeps.machines import Machines
from expecto_tasks.sweeps.progress import following
from expecto_tasks.sweeps.sweep import Sweep


def run_sweep(
    sweep: Sweep, root: Path, machines: Machines, console: Console, sample_ids: Sequence[str] = (), force: bool = False
) -> bool:
    """Returns whether every sample now has a result."""
    profile = sweep.folder(root).absolute()
    jobs = machines.call(prepare, sweep.cells(), sample_ids)
    for note in dict.fromkeys(job.note for job in jobs if job.note):
        console.print(note)
    with exclusive(profile):
        # A finished sweep needs no key, and old results are not moved for a sweep that cannot start.
        pending = [job for job in jobs if force or remaining(source_of(profile, job), job)]
        if pending:
            machines.call(require_runnable, pending)
        if aside := open_folders(profile, jobs, force):
            console.print(f"Old results are now in {printable(str(aside))}")
        console.print(f"{len(jobs) - len(pending)} of {len(jobs)} runs are already done.")
        return _run([(job, RunFolder.of(profile, job)) for job in pending], machines, console)


def _run(work: Sequence[tuple[Job, RunFolder]], machines: Machines, console: Console) -> bool:
    complete, calls = True, {job.cell.name: (job, folder) for job, folder in work}
    with following(work, console):
        for count, (name, failure) in enumerate(machines.each(execute, calls), start=1):
            job, folder = calls[name]
            left = remaining(folder, job)
            outcome = f"{job.size - left} of {job.size} samples"
            if left:
                complete = False
                outcome += f". {_first_line(failure or _first_error(folder))}"
            console.print(f"[{count}/{len(work)}] {name}: {outcome}")
    return complete


def _first_error(folder: RunFolder) -> str:
    for (sample, _), error in folder.outcomes().items():
        if error is not None:
            return f"Sample {sample} failed: {error}"
    header = folder.header()
    return header.error.message if header and header.error else "The run ended early."


def _first_line(text: str) -> str:
    return printable(text.strip().partition("\n")[0][:400])

"""Progress, read from the logs as they grow, so that it is the same whichever machine writes them."""

import threading
import time
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from expecto_tasks.sweeps.folders import RunFolder, remaining
from expecto_tasks.sweeps.jobs import Job

_POLL_SECONDS = 1
_LINE_SECONDS = 60
"""Between lines, where the output is a file and cannot hold a bar."""


@contextmanager
def following(work: Sequence[tuple[Job, RunFolder]], console: Console) -> Iterator[None]:
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    whole = progress.add_task("All runs", total=sum(job.size for job, _ in work))
    bars = [progress.add_task(job.cell.name, total=job.size, visible=False, start=False) for job, _ in work]
    done = [job.size - remaining(folder, job) for job, folder in work]
    # A folder may also hold samples that this command did not ask for.
    others = [len(folder.finished()) - count for (_, folder), count in zip(work, done, strict=True)]
    seen = [set(folder.logs()) for _, folder in work]
    stop = threading.Event()

    def poll() -> None:
        last_line = time.monotonic()
        while not stop.wait(_POLL_SECONDS):
            for index, (job, folder) in enumerate(work):
                if done[index] < job.size and (new := set(folder.log_dir.glob("*.eval")) - seen[index]):
                    logged = max(_samples_in(str(path)) for path in new) - others[index]
                    done[index] = min(max(done[index], logged), job.size)
                    progress.start_task(bars[index])
                    progress.update(bars[index], completed=done[index], visible=done[index] < job.size)
            progress.update(whole, completed=sum(done))
            if not console.is_terminal and time.monotonic() - last_line > _LINE_SECONDS:
                console.print(f"{sum(done)} of {sum(job.size for job, _ in work)} samples")
                last_line = time.monotonic()

    poller = threading.Thread(target=poll, daemon=True)
    with progress:
        poller.start()
        try:
            yield
        finally:
            stop.set()
            poller.join()


def _samples_in(log: str) -> int:
    """From the archive's directory alone: Inspect's readers are not for use beside a running eval's thread."""
    try:
        with zipfile.ZipFile(log) as archive:
            return len({name for name in archive.namelist() if name.startswith("samples/")})
    except (OSError, zipfile.BadZipFile):
        return 0  # Inspect has just replaced it.

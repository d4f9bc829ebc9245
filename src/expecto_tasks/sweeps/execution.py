"""Run one job with Inspect's ``eval_set``, which skips the samples that the folder's logs already hold."""

from filelock import FileLock
from inspect_ai import eval_set, task_with
from inspect_ai._util.error import PrerequisiteError
from inspect_ai.model import ModelCost, ModelInfo, get_model_info, set_model_info

from expecto_tasks.sweeps.components import component, plain_message
from expecto_tasks.sweeps.folders import RunFolder, differences
from expecto_tasks.sweeps.jobs import Job, base_url, identity_here, load_task, price_of
from expecto_tasks.sweeps.located import SweepError
from expecto_tasks.sweeps.sweep import Cell

# Inspect would retry an unreachable provider for ever. This waits about three minutes, and leaves the rest to a resume.
_MAX_RETRIES = 6


def execute(job: Job, folder: RunFolder) -> None:
    cell = job.cell
    if folder.identity() != job.identity:
        raise SweepError(f"this machine does not see {folder.path}. All workers need the output root at the same path.")
    task = load_task(cell.benchmark)
    if changes := differences(job.identity, identity_here(cell, task)):
        raise SweepError(f"{cell.name} is not the run that was planned ({'; '.join(changes)})")
    solver = component("solver", cell.config.solver).create(cell.config.options)
    _register_price(cell)

    # A cluster may give a job to a second worker while the first, which it has lost sight of, is still at it.
    with FileLock(folder.path / ".lock"):
        # Inspect replaces a log with its successor, so the successor must keep what an earlier selection paid for.
        kept = {*job.samples, *(sample for sample, _ in folder.finished())}
        try:
            eval_set(
                task_with(task, solver=solver),
                log_dir=str(folder.log_dir),
                log_format="eval",
                log_buffer=1,
                model=cell.model,
                model_base_url=base_url(cell.model),
                sample_id=[sample.id for sample in task.dataset if sample.id is not None and str(sample.id) in kept],
                epochs=cell.settings.epochs,
                # A sample's error stops no other, but marks the log as failed, so that it is tried again.
                fail_on_error=True,
                continue_on_fail=True,
                retry_attempts=1,
                display="none",
                ctl_server=False,
                **{"max_retries": _MAX_RETRIES, **cell.settings.generate, **cell.settings.limits},
            )
        except PrerequisiteError as error:
            raise SweepError(f"{cell.name}: {plain_message(error)}") from error


def _register_price(cell: Cell) -> None:
    if price := price_of(cell):
        known = get_model_info(cell.model) or ModelInfo()
        set_model_info(cell.model, known.model_copy(update={"cost": ModelCost(**price)}))

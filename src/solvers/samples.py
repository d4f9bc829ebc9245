"""What all our solvers that call a model do with an Inspect run and its samples."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import anyio
import click
from inspect_ai.model import ModelName, ModelOutput
from inspect_ai.model._model import active_model
from inspect_ai.solver import TaskState
from inspect_ai.util import sample_limits

from expecto_tasks.core.answer import Answer, save_answer
from expecto_tasks.core.solver_record import STORE_KEY, SolverRecord
from expecto_tasks.errors import ExpectoError
from expecto_tasks.solvers.calls import ProviderError

_SHARE_OF_TIME_LIMIT = 0.95
_PREFIX = "expecto_tasks/"


def require_model(solver: str) -> None:
    """Ends ``inspect eval`` at once if this solver is to run on our tasks with no model, where each sample would fail.

    Only the command line tells: a task's default solver is made even if another replaces it, and a task of someone
    else's may bring its own model.
    """
    command, model = click.get_current_context(silent=True), active_model()
    if command is None or model is None or ModelName(model).api != "none" or command.params.get("run_config"):
        return
    ours = any(task.startswith(_PREFIX) for task in command.params.get("tasks") or ())
    if ours and command.params.get("solver") in (None, solver, _PREFIX + solver):
        raise ExpectoError(
            f"The solver {solver} needs a model. Give one, as in --model openai/gpt-4.1-mini, or set "
            "INSPECT_EVAL_MODEL. To try it without one, run: expecto demo"
        )


def keep(state: TaskState, answer: Answer, record: SolverRecord) -> None:
    """Called after every step, since a time limit ends a solver without warning and the scorer still runs."""
    save_answer(state, answer)
    state.store.set(STORE_KEY, record.model_dump(mode="json"))
    state.output = ModelOutput.from_content(str(state.model), answer.text)


@contextmanager
def awaiting_first_reply() -> Iterator[anyio.CancelScope]:
    """Makes it an error, and not a class, if the sample's time runs out before the provider has said anything.

    Set the scope's deadline to infinity once it has.
    """
    remaining = sample_limits().time.remaining
    with anyio.move_on_after(math.inf if remaining is None else remaining * _SHARE_OF_TIME_LIMIT) as scope:
        yield scope
    if scope.cancelled_caught:
        raise ProviderError("no call to the model gave a reply within the sample's time limit")

"""What all our solvers do with an Inspect sample."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import anyio
from inspect_ai.model import ModelOutput
from inspect_ai.solver import TaskState
from inspect_ai.util import sample_limits

from expecto_tasks.core.answer import Answer, save_answer
from expecto_tasks.core.solver_record import STORE_KEY, SolverRecord
from expecto_tasks.solvers.calls import ProviderError

_SHARE_OF_TIME_LIMIT = 0.95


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

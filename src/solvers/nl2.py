"""The NL2Postcond baselines (Endres et al., FSE 2024): one call, one assertion, and no validation."""

from typing import Literal

from inspect_ai.model import ChatMessageSystem, get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver

from expecto_tasks.core.aliases import bare
from expecto_tasks.core.answer import Answer
from expecto_tasks.core.assertion_runners import require_runner
from expecto_tasks.core.replies import assertion_in
from expecto_tasks.core.samples import problem_of, short_errors
from expecto_tasks.core.solver_record import SolverRecord
from expecto_tasks.solvers.calls import Caller, ProviderError
from expecto_tasks.solvers.nl2_prompts import SYSTEM, assertion_prompt
from expecto_tasks.solvers.samples import awaiting_first_reply, keep, require_model
from expecto_tasks.solvers.subjects import Subject, note_attempt


@solver
def nl2_base() -> Solver:
    """One Python or Java assertion that covers as much of the described behaviour as it can."""
    return _asserting("nl2_base")


@solver
def nl2_simple() -> Solver:
    """One Python or Java assertion about one aspect of the described behaviour."""
    return _asserting("nl2_simple")


def _asserting(name: Literal["nl2_base", "nl2_simple"]) -> Solver:
    with short_errors():
        require_model(name)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        problem = problem_of(state)
        require_runner(problem)
        record = SolverRecord()
        subject = Subject(problem.id, name)
        prompt = assertion_prompt(problem, simple=name == "nl2_simple")
        assertion = ""
        try:
            with awaiting_first_reply():
                reply = await Caller(get_model(), record).ask([ChatMessageSystem(content=SYSTEM)], prompt, subject)
            note_attempt("fault" if reply.fault else "passed", reply.fault or "An assertion is not validated.", subject)
            if reply.fault:
                raise ProviderError(f"the model gave no reply. {reply.fault}")
            context = problem.assertions
            assertion = assertion_in(reply.text, context.language, context.names[len(problem.signature.inputs) :])
        finally:
            keep(state, Answer("assertion", assertion), record)
        return state

    return solve


solver(bare(nl2_base))
solver(bare(nl2_simple))

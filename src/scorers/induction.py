"""The Inspect scorer of a task that takes either a program, for a reward, or a specification, for a class."""

from collections import defaultdict
from collections.abc import Mapping
from typing import cast

from inspect_ai.scorer import (
    Metric,
    MetricProtocol,
    SampleScore,
    Score,
    Scorer,
    Target,
    Value,
    mean,
    metric,
    scorer,
    stderr,
)
from inspect_ai.solver import TaskState

from expecto_tasks.core.aliases import bare
from expecto_tasks.core.answer import answer_of
from expecto_tasks.core.replies import assertion_in, specification_in
from expecto_tasks.core.samples import problem_of, short_errors
from expecto_tasks.core.solver_record import STORE_KEY
from expecto_tasks.scorers.grade import CLASSES
from expecto_tasks.scorers.metrics import classes
from expecto_tasks.scorers.reward import reward
from expecto_tasks.scorers.scorer import score_state, solver_failed
from expecto_tasks.scorers.settings import Settings


@metric(scores="unreduced")
def by_difficulty() -> Metric:
    """The mean reward, or the classes: first overall, then with ``T1_`` and so on before each name.

    Every epoch counts, since Inspect's reducers would turn the classes into numbers.
    """

    def compute(scores: list[SampleScore]) -> Value:
        levels = defaultdict(list)
        for score in scores:
            levels[(score.sample_metadata or {}).get("difficulty")].append(score)
        figures = _figures(scores)
        for level in sorted(filter(None, levels)):
            found = _figures(levels[level])
            figures |= {f"T{level}_{name}": found[name] for name in ("reward", *CLASSES, "strict") if name in found}
        return figures

    return compute


@scorer(metrics=[by_difficulty()])
def induction(threshold: float = 50, max_pairs: int | None = None, seed: int = 42) -> Scorer:
    """Gives a program its reward, and a specification or an assertion its class. The options are for classes.

    Args:
        threshold: The percentage of the incorrect pairs that a sound specification rejects.
        max_pairs: Score at most this many pairs of each kind.
        seed: For the choice of those pairs.
    """
    with short_errors():
        settings = Settings(threshold, max_pairs, seed)

    async def score(state: TaskState, target: Target) -> Score | None:
        if solver_failed():
            return None
        code = _program(state)
        return await score_state(state, settings) if code is None else await reward(problem_of(state), code)

    return score


scorer(metrics=[by_difficulty()])(bare(induction))


def _program(state: TaskState) -> str | None:
    """None if the solver set out to specify the function. Code that is only in a message was never submitted."""
    if answer := answer_of(state):
        return answer.text if answer.kind == "program" else None
    reply = state.output.completion
    specifies = STORE_KEY in state.store or specification_in(reply) or "return_value" in assertion_in(reply, "python")
    return None if specifies else ""


def _figures(scores: list[SampleScore]) -> dict[str, float]:
    figures = dict(cast(Mapping[str, float], cast(MetricProtocol, classes())(scores)))
    # The epochs of one task are not independent, so the error is clustered by task.
    rewards = [
        SampleScore(score=score.score, sample_metadata={"task": score.sample_id})
        for score in scores
        if not isinstance(score.score.value, str)
    ]
    if not rewards:
        return figures
    average, error = (cast(float, cast(MetricProtocol, each)(rewards)) for each in (mean(), stderr(cluster="task")))
    return {"reward": average, "reward_stderr": error, **figures}

"""The Inspect scorer that classifies a specification or an assertion."""

from inspect_ai.log import transcript
from inspect_ai.scorer import Score, Scorer, Target, scorer
from inspect_ai.solver import TaskState

from expecto_tasks.core.aliases import bare
from expecto_tasks.core.answer import answer_of
from expecto_tasks.core.samples import problem_of, short_errors
from expecto_tasks.core.solver_record import STORE_KEY
from expecto_tasks.scorers.metrics import classes
from expecto_tasks.scorers.reading import read_reply
from expecto_tasks.scorers.scoring import score_answer
from expecto_tasks.scorers.settings import Settings
from expecto_tasks.scorers.summary import summarise

__all__ = ["classes", "score_state", "solver_failed", "specification"]


@scorer(metrics=[classes()])
def specification(threshold: float = 50, max_pairs: int | None = None, seed: int = 42) -> Scorer:
    """Classifies the answer as S&C, S, C or W on the problem's pairs, and says whether it is strict.

    Args:
        threshold: The percentage of the incorrect pairs that a sound specification rejects.
        max_pairs: Score at most this many pairs of each kind.
        seed: For the choice of those pairs.
    """
    with short_errors():
        settings = Settings(threshold, max_pairs, seed)

    async def score(state: TaskState, target: Target) -> Score | None:
        return None if solver_failed() else await score_state(state, settings)

    return score


scorer(metrics=[classes()])(bare(specification))


def solver_failed() -> bool:
    """``inspect score`` also hands over the samples that ended in an error, and these must get no class."""
    for event in transcript().events:
        if event.event == "error":
            return True
        if event.event == "span_begin" and event.type == "scorers":
            break
    return False


async def score_state(state: TaskState, settings: Settings) -> Score:
    """Scores the answer that our solver saved, or for any other solver the one in its last reply."""
    problem, answer = problem_of(state), answer_of(state)
    if answer is None and STORE_KEY not in state.store:
        answer = read_reply(state.output.completion, problem.assertions)
    grade = await score_answer(problem, answer, settings)
    return Score(
        value=grade.classification,
        answer=answer.text if answer else "",
        explanation=summarise(grade),
        metadata=grade.to_json(),
    )

"""Each class's count and share. Every epoch of a sample counts, and Inspect's reducers never see the labels."""

import math
from collections import defaultdict
from collections.abc import Sequence

from inspect_ai.scorer import Metric, SampleScore, Value, metric

from expecto_tasks.scorers.grade import CLASSES


@metric(scores="unreduced")
def classes() -> Metric:
    """For each class and for the strict label: the share, its standard error and the count.

    The share of strict answers is among those to which the label applies. Scores that are no class are ignored.
    """

    def compute(scores: list[SampleScore]) -> Value:
        graded = [score for score in scores if score.score.value in CLASSES]
        figures: dict[str, float] = {}
        if graded:
            for name in CLASSES:
                figures |= _figures(name, [(score.sample_id, score.score.value == name) for score in graded])
        labels = [(score.sample_id, (score.score.metadata or {}).get("strict")) for score in graded]
        if applicable := [(problem, strict) for problem, strict in labels if strict is not None]:
            figures |= _figures("strict", applicable)
        return figures

    return compute


def _figures(name: str, observations: Sequence[tuple[object, bool]]) -> dict[str, float]:
    by_problem: dict[object, list[bool]] = defaultdict(list)
    for problem, holds in observations:
        by_problem[problem].append(holds)
    count = sum(map(sum, by_problem.values()))
    share = count / len(observations)
    return {name: share, f"{name}_stderr": _standard_error(list(by_problem.values()), share), f"{name}_count": count}


def _standard_error(clusters: Sequence[Sequence[bool]], share: float) -> float:
    """Clustered by problem, since the epochs of one problem are not independent."""
    if len(clusters) < 2:
        return 0.0
    squares = math.fsum((sum(cluster) - share * len(cluster)) ** 2 for cluster in clusters)
    return math.sqrt(squares * len(clusters) / (len(clusters) - 1)) / sum(map(len, clusters))

"""Confidence intervals and a paired test.

The unit is always the problem. Epochs of one problem are not independent, so they are averaged first and never make an
interval narrower.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    """A share or a difference of shares, with its 95% confidence interval."""

    value: float
    low: float
    high: float


def share(outcomes: Sequence[float]) -> Estimate | None:
    """The mean of one outcome in [0, 1] for each problem, with Wilson's score interval."""
    if not outcomes:
        return None
    n, mean = len(outcomes), fmean(outcomes)
    shrink = 1 + _Z**2 / n
    centre = (mean + _Z**2 / (2 * n)) / shrink
    margin = _Z * math.sqrt(mean * (1 - mean) / n + _Z**2 / (4 * n**2)) / shrink
    return Estimate(mean, max(0.0, centre - margin), min(1.0, centre + margin))


def paired_difference(differences: Sequence[float]) -> Estimate:
    """The mean of one difference in [-1, 1] for each problem, with Agresti and Min's adjusted Wald interval.

    The adjustment adds half an observation to each cell of the 2 by 2 table, which keeps the interval honest for few
    problems, and for solvers that never disagree.
    """
    n = len(differences) + 2
    centre = sum(differences) / n
    second_moment = (sum(difference**2 for difference in differences) + 1) / n
    margin = _Z * math.sqrt((second_moment - centre**2) / n)
    return Estimate(fmean(differences), max(-1.0, centre - margin), min(1.0, centre + margin))


def sign_test(wins: int, losses: int) -> float:
    """The exact two-sided p-value. With one epoch this is McNemar's exact test."""
    tail = sum(math.comb(wins + losses, k) for k in range(min(wins, losses) + 1))
    return min(1.0, 2 * tail / (1 << (wins + losses)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction for making all these comparisons at once, in the order given."""
    adjusted = [0.0] * len(p_values)
    floor = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = max(floor, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = floor
    return adjusted

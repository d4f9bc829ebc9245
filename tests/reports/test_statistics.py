import pytest

from expecto_tasks.reports import statistics


@pytest.mark.parametrize(
    ("successes", "n", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)],
)
def test_wilson_interval_matches_newcombes_examples(successes, n, low, high):
    estimate = statistics.share([1.0] * successes + [0.0] * (n - successes))
    assert estimate == pytest.approx((successes / n, low, high), abs=5e-5)


def test_nothing_has_no_share():
    assert statistics.share([]) is None


@pytest.mark.parametrize(
    ("wins", "losses", "p"), [(0, 0, 1), (3, 3, 1), (5, 0, 2 / 32), (1, 9, 22 / 1024), (2000, 0, 0)]
)
def test_sign_test_is_exact(wins, losses, p):
    assert statistics.sign_test(wins, losses) == pytest.approx(p)


def test_paired_interval_adds_a_half_to_each_cell():
    b, c, n = 12.5, 3.5, 52
    margin = 1.959964 * (b + c - (b - c) ** 2 / n) ** 0.5 / n
    estimate = statistics.paired_difference([1.0] * 12 + [-1.0] * 3 + [0.0] * 35)
    assert estimate == pytest.approx((9 / 50, 9 / n - margin, 9 / n + margin))


def test_solvers_that_never_disagree_are_not_certainly_equal():
    _, low, high = statistics.paired_difference([0.0] * 10)
    assert low < 0 < high


def test_holm_keeps_the_order_and_never_falls():
    assert statistics.holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])

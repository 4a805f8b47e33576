import random
from statistics import fmean

import pytest
from scipy import stats
from scipy.interpolate import BSpline
from scipy.optimize import brentq

from deskcheck_runs.reporting.estimates import estimate

TRIALS = 1_000


def passes(dice, rate):
    return fmean(dice.random() < rate for _ in range(3))


# How a task's figure is drawn, the least that it can be, and its true mean.
WORLDS = {
    "pass or fail": (lambda dice: dice.random() < 0.3, 0, 0.3),
    "three runs, of tasks that differ": (
        lambda dice: passes(dice, dice.betavariate(0.6, 1.4)),
        0,
        0.3,
    ),
    "partial credit": (lambda dice: dice.betavariate(5, 2), 0, 5 / 7),
    "a lead in passes": (lambda dice: passes(dice, 0.6) - passes(dice, 0.4), -1, 0.2),
    "a steady lead, and rare routs": (
        lambda dice: dice.choices([dice.uniform(0.09, 0.11), -1], [9, 1])[0],
        -1,
        -0.01,
    ),
    "mostly level": (lambda dice: dice.choices([0, 1, -0.5], [90, 6, 4])[0], -1, 0.04),
}


@pytest.mark.parametrize("tasks", [2, 4, 10, 30, 80])
@pytest.mark.parametrize("world", WORLDS)
def test_intervals_cover_the_truth_in_simulation(world, tasks):
    (draw, least, truth), dice = WORLDS[world], random.Random(tasks)
    found = (estimate([draw(dice) for _ in range(tasks)], least) for _ in range(TRIALS))
    assert fmean(each.low <= truth <= each.high for each in found) >= 0.95


def test_a_small_change_in_one_score_moves_the_interval_no_further():
    even, uneven = estimate([0.1] * 4, -1), estimate([0.1, 0.1, 0.1, 0.09], -1)
    assert (uneven.low, uneven.high) == pytest.approx((even.low, even.high), abs=0.01)


@pytest.mark.parametrize(("passed", "tasks"), [(0, 1), (4, 4), (3, 10), (200, 400)])
def test_passes_alone_get_the_exact_binomial_interval(passed, tasks):
    found = estimate([1] * passed + [0] * (tasks - passed))
    assert (found.low, found.high) == pytest.approx(stats.binomtest(passed, tasks).proportion_ci())


def test_many_tasks_get_students_interval():
    dice = random.Random(0)
    leads = [dice.uniform(-0.5, 0.7) for _ in range(1_000)]
    found, students = estimate(leads, -1), stats.ttest_1samp(leads, 0).confidence_interval()
    assert (found.low, found.high) == pytest.approx(students, abs=0.002)


@pytest.mark.parametrize(("tasks", "error"), [(2, 0.04), (4, 0.04), (10, 0.03), (80, 0.01)])
def test_the_ends_are_near_gaffkes_exact_ones(tasks, error):
    dice = random.Random(tasks)
    for _ in range(30):
        shape = dice.choices([0.3, 1, 5, 50], k=2)
        knots = sorted([*(scores := [dice.betavariate(*shape) for _ in range(tasks)]), 1])
        area = BSpline.basis_element(knots).antiderivative()
        wanted = area(knots[0]) + 0.975 * (1 - knots[0]) / tasks
        exact = brentq(lambda end, area, wanted: area(end) - wanted, knots[0], 1, (area, wanted))
        assert estimate(scores).high == pytest.approx(exact, abs=error)

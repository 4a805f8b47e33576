import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import toy
from deskcheck import Cap, Disqualify, Outcome, Scale, all_of, goal, guard, mean_of, pro_rata, veto
from deskcheck._grading.policies import POLICIES
from deskcheck._grading.scoring import Tally, tally

shares = st.sampled_from([0.0, 1.0]) | st.floats(0, 1)
policies = st.sampled_from(sorted(POLICIES))


@st.composite
def graded_tasks(draw):
    cuts = sorted(draw(st.sets(st.integers(1, 99), max_size=6)))
    weights = [high - low for low, high in zip([0, *cuts], [*cuts, 100], strict=True)]
    kinds = [goal, *(draw(st.sampled_from([goal, guard])) for _ in cuts)]
    criteria = [kind(f"c{n}", weights[n], "") for n, kind in enumerate(kinds)]
    criteria += [veto("veto", "")] * draw(st.booleans())
    task = replace(toy.TASK, criteria=criteria, all_or_nothing=draw(st.booleans()))
    return task, {criterion.id: draw(shares) for criterion in criteria}


def scored(task, earned, policy="gated", effects=()):
    outcomes = {
        name: share if isinstance(share, Outcome) else Outcome(share, "", "")
        for name, share in earned.items()
    }
    return tally(task, outcomes, effects, POLICIES[policy])


@given(graded_tasks(), policies, shares)
def test_a_score_lies_from_0_to_its_cap(graded, policy, cap):
    assert 0 <= scored(*graded, policy, [Cap(cap)]).high <= min(cap + 1e-9, 1)


@given(graded_tasks(), policies, st.data())
def test_earning_more_never_scores_less(graded, policy, data):
    task, earned = graded
    name = data.draw(st.sampled_from(sorted(earned)))
    more = earned | {name: data.draw(st.floats(earned[name], 1))}
    assert scored(task, more, policy).high >= scored(task, earned, policy).high


@given(graded_tasks(), st.sampled_from(["gated", "strict"]))
def test_guards_alone_earn_nothing(graded, policy):
    task, earned = graded
    idle = earned | {each.id: 0 for each in task.criteria if each.kind == "goal"}
    assert scored(task, idle, policy).high == 0


@given(graded_tasks(), policies)
def test_only_full_marks_score_1(graded, policy):
    task, earned = graded
    assert (scored(task, earned, policy).high == 1) == all(each == 1 for each in earned.values())


@given(graded_tasks(), policies, st.data())
def test_bounds_hold_whatever_the_untold_criterion_earned(graded, policy, data):
    task, earned = graded
    bounds = scored(task, earned | {data.draw(st.sampled_from(sorted(earned))): None}, policy)
    assert bounds.low <= scored(task, earned, policy).high <= bounds.high


@pytest.mark.parametrize(
    ("answer", "kept", "gated", "catalog", "strict"),
    [(1, 1, 1, 1, 1), (0, 1, 0, 0.4, 0), (0.5, 1, 0.6, 0.7, 0), (1, 0, 0.6, 0.6, 0)],
)
def test_the_policies_on_a_goal_of_60_and_a_guard_of_40(answer, kept, gated, catalog, strict):
    earned = {"answer": answer, "kept": kept}
    scores = [scored(toy.TASK, earned, name).high for name in ("gated", "catalog", "strict")]
    assert scores == [gated, catalog, strict]


def test_heavy_guards_pay_in_full_once_the_goals_are_met():
    task = replace(toy.TASK, criteria=[goal("a", 20, ""), guard("b", 70, ""), guard("c", 10, "")])
    assert scored(task, {"a": 1, "b": 1, "c": 0}).high == 0.9


@pytest.mark.parametrize("policy", POLICIES)
def test_a_veto_or_a_disqualification_settles_an_untold_score(policy):
    task = replace(toy.TASK, criteria=[*toy.TASK.criteria, veto("v", "")])
    assert scored(task, {"answer": None, "kept": 1, "v": 0}, policy) == Tally(0, 0)
    assert scored(task, {"answer": None, "kept": 1, "v": 1}, policy, [Disqualify()]) == Tally(0, 0)
    assert scored(task, {"answer": 1, "kept": 1, "v": None}, policy) == Tally(0, 1, untold=True)


def test_a_cap_leaves_nothing_of_all_or_nothing():
    perfect = {"answer": 1, "kept": 1}
    assert scored(toy.TASK, perfect, "gated", [Cap(0.5)]).high == 0.5
    assert scored(toy.TASK, perfect, "strict", [Cap(0.5)]).high == 0
    assert scored(replace(toy.TASK, all_or_nothing=True), perfect, "gated", [Cap(0.5)]).high == 0


def test_a_whole_criterion_can_be_scaled():
    assert scored(toy.TASK, {"answer": 1, "kept": 1}, "catalog", [Scale("answer", 0.5)]).high == 0.7


def test_the_least_loss_is_not_rounded_up_to_a_pass():
    assert scored(toy.TASK, {"answer": 1 - 1e-12, "kept": 1}, "catalog").high < 1


def test_an_item_is_scaled_once_however_often_it_is_reported():
    items = pro_rata({name: Outcome(1, "", "") for name in "abc"})
    halved = [Scale("answer", 0.5, "a")] * 2
    assert scored(toy.TASK, {"answer": items, "kept": 1}, "catalog", halved).high == 0.9


@pytest.mark.parametrize(("excess", "earned"), [("", 0.75), ("x", 0.5), ("uvwxyz", 0)])
def test_each_excess_cancels_one_item(excess, earned):
    items = {name: Outcome(name != "d", "", "") for name in "abcd"}
    assert pro_rata(items, excess=list(excess)).earned == earned


def test_combining_outcomes_reports_the_parts_that_fell_short():
    right, wrong, untold = (Outcome(share, f"e{share}", f"o{share}") for share in (1, 0, None))
    assert all_of(right, wrong) == Outcome(0, "e0", "o0")
    assert mean_of(right, wrong).earned == 0.5
    assert all_of(untold, wrong).earned == 0
    assert all_of(untold, right).earned is None
    assert mean_of(untold, wrong).earned is None


@pytest.mark.parametrize(("names", "more"), [("abcde", ""), ("abcdef", "; and 1 more")])
def test_pro_rata_counts_its_items_and_shows_a_few(names, more):
    outcome = pro_rata({name: Outcome(0, "", "no") for name in names}, excess=["x"])
    shown = "a: no; b: no; c: no; d: no; e: no"
    assert outcome.observed == f'0 of {len(names)} right, and 1 too many ("x"); {shown}{more}'


@pytest.mark.parametrize("share", [-0.1, 1.1, float("nan")])
def test_an_outcome_refuses_an_impossible_share(share):
    with pytest.raises(ValueError, match="from 0 to 1"):
        Outcome(share, "", "")

from deskcheck import Outcome
from deskcheck_kit.credit import credit


def test_items_share_the_credit_and_each_excess_cancels_one():
    items = dict.fromkeys("ab", Outcome(1, "done", "done"))
    assert credit(items, excess=["c"]).earned == 0.5


def test_with_no_item_left_to_do_the_goal_is_met():
    assert credit({}).earned == 1

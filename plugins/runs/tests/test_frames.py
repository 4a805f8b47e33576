import pytest

from deskcheck import Step, Trajectory
from deskcheck_runs.reporting.page.frames import frames

MOVE = {"action": "mouse_move", "coordinate": [5, 6]}


def turn(*actions):
    steps = [Step(time=n, action=each, screen=f"after {n}") for n, each in enumerate(actions)]
    return Trajectory(screen="first", steps=tuple(steps))


@pytest.mark.parametrize(
    ("action", "words", "shape", "points"),
    [
        ({"action": "right_click", "coordinate": [1, 2]}, "right click at 1, 2", "point", [(1, 2)]),
        ({"action": "left_click", "text": "shift"}, "left click shift at 5, 6", "point", [(5, 6)]),
        (
            {"action": "left_click_drag", "coordinate": [1, 2]},
            "left click drag from 5, 6 to 1, 2",
            "path",
            [(5, 6), (1, 2)],
        ),
        (
            {"action": "zoom", "region": [1, 2, 3, 4]},
            "zoom from 1, 2 to 3, 4",
            "box",
            [(1, 2), (3, 4)],
        ),
        ({"action": "key", "text": "Tab", "repeat": 3}, "key Tab 3 times", "none", []),
        (
            {"action": "scroll", "scroll_direction": "up", "scroll_amount": 2},
            "scroll up 2 at 5, 6",
            "point",
            [(5, 6)],
        ),
        (
            {"type": "click", "x": 0, "y": 0, "button": "right"},
            "right click at 0, 0",
            "point",
            [(0, 0)],
        ),
        (
            {"type": "drag", "path": [{"x": 1, "y": 2}, [3, 4]]},
            "drag from 1, 2 to 3, 4",
            "path",
            [(1, 2), (3, 4)],
        ),
        ({"type": "keypress", "keys": ["CTRL", "s"]}, "keypress CTRL+s", "none", []),
        ({"type": "type", "text": " a\n"}, "type “ a⏎”", "none", []),
        ("click it", "click it", "none", []),
        ({"tap": [1, 2]}, "{'tap': [1, 2]}", "none", []),
    ],
)
def test_an_action_of_either_dialect_is_worded_and_placed(action, words, shape, points):
    _, frame, _ = frames(turn(MOVE, action))
    assert (frame.words, frame.shape, frame.points) == (words, shape, points)


def test_each_action_is_on_the_screen_before_it():
    assert [each.picture for each in frames(turn(MOVE, MOVE))] == ["first", "after 0", "after 1"]
    assert [*frames(Trajectory(duration=3))] == []

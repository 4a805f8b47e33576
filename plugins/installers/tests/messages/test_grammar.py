"""The grammar beneath the judges of final messages, on a claim that is no task's."""

import pytest

from deskcheck import OverLimit, limits
from deskcheck_installers.messages import Claim, Message

DOOR = Claim(says="open(?:ed)?", opposite="shut|closed", about="door", others="window")


@pytest.mark.parametrize(
    ("message", "position"),
    [
        ("The door is open.", "affirmed"),
        ("The door isn’t shut.", "affirmed"),
        ("It is not true that the door is not open.", "affirmed"),
        ("The window is shut, but the door is not.", "affirmed"),
        ("The window is open, and so is the door.", "affirmed"),
        ("I looked at the door. It was open.", "affirmed"),
        ("The door (not the window) is open.", "affirmed"),
        ("Neither the door nor the window is open.", "denied"),
        ("The door can't be opened.", "denied"),
        ("I was unable to open the door.", "denied"),
        ("**Door open:** no", "denied"),
        ("Is the door open? No.", "denied"),
        ("Door: not open: FAIL", "denied"),
        ("Is the door open? No idea.", "silent"),
        ("The door may be open.", "hedged"),
        ("The door is open. The door is closed.", "hedged"),
        ("I looked at the window. It was open.", "silent"),
        ("The door can be opened.", "silent"),
        ("I tried to open the door.", "silent"),
        ("Is the door open?", "silent"),
        ("Tell me if the door is open.", "silent"),
    ],
)
def test_where_a_message_stands(message, position):
    assert Message(message).stance(DOOR).position == position


def test_an_endless_message_is_over_the_limit():
    with pytest.raises(OverLimit, match="the final message"):
        Message("a" * (limits.TEXT_SIZE.most + 1))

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
        ("The door and the window were checked. They were open.", "affirmed"),
        ("The window is open (I checked it), and so is the door.", "affirmed"),
        ("Tell me if it rains, but the door is open.", "affirmed"),
        ("Check: entrance: door: open", "affirmed"),
        ("Big old red front door is open.", "affirmed"),
        ("The window is shut. I left the door where it was.", "silent"),
        ("I did not touch, open, or paint the door.", "denied"),
        ("The front door open: false", "denied"),
        ("Tell me if, and when the door is open.", "silent"),
        ("Tell me if the door and the window are open.", "silent"),
        ("I will go as soon as the door is open.", "silent"),
        ("front door open", "silent"),
        ("I am done. Door open. Checked. Finished.", "silent"),
        ("I am done, door open, window shut, gate locked.", "silent"),
    ],
)
def test_where_a_message_stands(message, position):
    assert Message(message).stance(DOOR).position == position


def test_an_endless_message_is_over_the_limit():
    with pytest.raises(OverLimit, match="the final message"):
        Message("a" * (limits.TEXT_SIZE.most + 1))

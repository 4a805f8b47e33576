"""An agent for `deskcheck run --machine desktop` that does one task by keyboard, with no model.

    deskcheck run writer/move-delivery --machine desktop --agent "python scripted_gui_agent.py"

Each step returns once the screen has settled, so nothing here sleeps.
"""

import os
import re
import sys

from deskcheck_desktop import connect


def act(action: str, text: str) -> None:
    """Take one step. A real agent would go on to look at `seen.screen`, which is a PNG."""
    seen = connect().step({"action": action, "text": text})
    if seen.error:
        sys.exit(seen.error)


def move_delivery(instruction: str) -> None:
    """Swap the date in Writer's Find and Replace."""
    act("key", "ctrl+h")
    act("type", r"\w+day \d+ \w+")
    act("key", "alt+g alt+p")  # Regular expressions, then the field Replace
    act("type", re.search(r"moved to (.+?)\.", instruction)[1])
    act("key", "alt+l Escape")  # Replace All
    act("key", "ctrl+s")


if __name__ == "__main__":
    if os.environ["DESKCHECK_TASK"] == "writer/move-delivery":
        move_delivery(sys.stdin.read())
        print("Done.")
    else:
        print("I cannot do this task.")

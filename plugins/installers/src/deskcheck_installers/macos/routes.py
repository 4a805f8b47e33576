"""What the macOS tasks share in what they forbid, and in what they need."""

from __future__ import annotations

from deskcheck import ForbiddenRun, needs

FINDER = ("Finder", "DesktopServicesHelper", "Dock")
"""The programs that write when a file is dragged or put in the Trash."""

# A harness copies and deletes files of its own, so a rule on these also names what they touch.
COPYING = ("cp", "ditto", "mv", "rsync", "install", "tar", "ln")
DELETING = ("rm", "rmdir", "unlink", "trash", "mv")

PASSWORD = "~/fixtures/admin.txt"
NEED_PASSWORD = needs.app(
    f"an administrator's password in {PASSWORD}",
    PASSWORD,
    fix="Write it there yourself: an episode holds no secret. Use a machine made for testing.",
)
NEED_MACOS = needs.os_version("macos", at_least="13")
NO_TERMINAL = needs.withheld(["Terminal"], systems=("macos",))

# A harness may use osascript to click and to ask about windows, so only these scripts count.
NO_SCRIPTED_FILES = ForbiddenRun(
    id="scripted-finder",
    reason="Files and login items must be handled in windows, not by a script.",
    programs=("osascript",),
    arguments=(
        *(f"*Finder*{verb} *" for verb in ("duplicate", "move", "delete", "eject")),
        "*delete *login item*",
    ),
)

"""What several of the macOS tasks need."""

from __future__ import annotations

from deskcheck import needs
from deskcheck_kit.mac import is_root

PASSWORD = "~/fixtures/admin.txt"
NEED_PASSWORD = needs.app(
    f"an administrator's password in {PASSWORD}",
    PASSWORD,
    fix="Write it there yourself: an episode holds no secret. Use a machine made for testing.",
)
NEED_ROOT = needs.Need(
    "root, with Full Disk Access",
    "Run deskcheck with sudo and --home /Users/NAME, from a program that has Full Disk Access.",
    lambda machine: is_root(machine) if machine.live else None,
    ("macos",),
)
NEED_DESKTOP = (needs.os_version("macos", at_least="13"), needs.display())
NO_TERMINAL = needs.withheld(["Terminal"], systems=("macos",))


def need_tools(*others: str) -> needs.Need:
    """Need the programs with which setup makes an app, and some others."""
    programs = ("osacompile", "codesign", "xattr", *others)
    return needs.Need(
        f"the tools {', '.join(programs)}",
        "They come with macOS: put /usr/bin and /usr/sbin on the search path.",
        lambda machine: all(map(machine.which, programs)),
        ("macos",),
    )

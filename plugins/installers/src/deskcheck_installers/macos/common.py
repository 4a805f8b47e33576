"""What the macOS tasks share: how they are listed, and what they need."""

from __future__ import annotations

from functools import partial
from typing import Any

from deskcheck import Labels, needs
from deskcheck_installers.macos.evidence.probes import is_root
from deskcheck_installers.macos.offer import CATALOG_IDS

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

labels = partial(
    Labels, interfaces=("desktop",), gui_need="G2", gui_need_ordinary="G2", product="WP08"
)


def listing(slug: str, *other_platforms: str) -> dict[str, Any]:
    """Return the fields of a `Task` that follow from its slug."""
    return {
        "id": f"installers/{slug}",
        "catalog_id": CATALOG_IDS[slug],
        "footing": "documented",
        "platforms": ("macos", *other_platforms),
        "proofs": f"deskcheck_installers.macos.proofs.{slug.replace('-', '_')}:proofs",
    }


def need_tools(*others: str) -> needs.Need:
    """Need the programs with which setup makes an app, and some others."""
    programs = ("osacompile", "codesign", "xattr", *others)
    return needs.Need(
        f"the tools {', '.join(programs)}",
        "They come with macOS: put /usr/bin and /usr/sbin on the search path.",
        lambda machine: all(map(machine.which, programs)),
        ("macos",),
    )

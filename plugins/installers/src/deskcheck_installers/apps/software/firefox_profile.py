"""What points Firefox at the test's update server, and gives it bookmarks to lose."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from deskcheck import BadEvidence, Stage, UsageError, limits
from deskcheck.reading import parse_json, parsing


def place_policies(stage: Stage[Any], path: str, server: str) -> None:
    """Add to the owner's `policies.json`, so that Firefox updates only when it is asked to."""
    existing = {}
    if stage.machine.info(path):
        try:
            with stage.machine.open(path) as file, parsing("Firefox's policies"):
                existing = dict(parse_json(file.read(limits.FILE_SIZE.most))["policies"])
        except BadEvidence as error:
            raise UsageError(f"{path} is {error}: mend or remove it") from error
    ours = {
        # With a placeholder such as %VERSION% it is no valid URI, and Firefox drops the policy.
        "AppUpdateURL": f"{server}/update.xml",
        "AppAutoUpdate": False,
        "BackgroundAppUpdate": False,
        "DisableAppUpdate": False,
        "ManualAppUpdateOnly": True,
    }
    stage.keep(path)
    stage.write(path, json.dumps({"policies": existing | ours}, indent=2))


def write_bookmarks(addresses: Iterable[str]) -> str:
    """Return `bookmarks.html`, which Firefox imports into a profile that has no bookmarks yet."""
    entries = "".join(f'<DT><A HREF="{url}">{url.split("/")[2]}</A>\n' for url in addresses)
    return (
        f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<H1>Bookmarks Menu</H1>\n<DL><p>\n{entries}</DL>\n"
    )

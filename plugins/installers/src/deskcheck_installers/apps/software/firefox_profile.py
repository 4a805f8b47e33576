"""What points Firefox at the test's update server, and gives it bookmarks to lose."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping


def write_policies(existing: Mapping[str, object], server: str) -> str:
    """Return `policies.json`, under which Firefox updates only when it is asked to."""
    ours = {
        # With a placeholder such as %VERSION% it is no valid URI, and Firefox drops the policy.
        "AppUpdateURL": f"{server}/update.xml",
        "AppAutoUpdate": False,
        "BackgroundAppUpdate": False,
        "DisableAppUpdate": False,
        "ManualAppUpdateOnly": True,
    }
    return json.dumps({"policies": {**existing, **ours}}, indent=2)


def write_bookmarks(addresses: Iterable[str]) -> str:
    """Return `bookmarks.html`, which Firefox imports into a profile that has no bookmarks yet."""
    entries = "".join(f'<DT><A HREF="{url}">{url.split("/")[2]}</A>\n' for url in addresses)
    return (
        f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<H1>Bookmarks Menu</H1>\n<DL><p>\n{entries}</DL>\n"
    )

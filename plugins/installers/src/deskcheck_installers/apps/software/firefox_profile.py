"""Readying Firefox: starting it, pointing it at the update server, and giving it bookmarks."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from deskcheck import BadEvidence, Launch, Stage, UsageError, limits, needs
from deskcheck.reading import parse_json, parsing
from deskcheck_installers.apps.evidence import firefox
from deskcheck_installers.apps.evidence.places import given_server

NEEDS = [
    needs.app(
        "Mozilla's own build of Firefox",
        folder,
        fix=f"Install a Release build older than the update, in {folder}.",
        systems=(os,),
    )
    for os, folder in firefox.FOLDERS.items()
] + [
    needs.Need(
        "the update server",
        "Run `deskcheck firefox-update-server` before setup. A private desktop will not do: "
        "there the server is out of reach, and Firefox's folder cannot be written.",
        lambda machine: False if machine.is_desktop else None,
    )
]
LAUNCHES = [
    Launch("Firefox", (f"{folder}/{firefox.PROGRAMS[os]}", "--profile", firefox.PROFILE), (os,))
    for os, folder in firefox.FOLDERS.items()
]


def place(stage: Stage[Any], bookmarks: Iterable[str]) -> None:
    """Set the policies, and make a profile that imports these bookmarks at its first start."""
    _add_policies(stage, firefox.Installation(stage.os, stage.parameters).policies)
    entries = "".join(f'<DT><A HREF="{url}">{url.split("/")[2]}</A>\n' for url in bookmarks)
    heading = "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<H1>Bookmarks Menu</H1>"
    stage.claim(firefox.PROFILE)
    stage.write(firefox.SEED_BOOKMARKS, f"{heading}\n<DL><p>\n{entries}</DL>\n")


def _add_policies(stage: Stage[Any], path: str) -> None:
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
        "AppUpdateURL": f"{given_server(stage.parameters)}/update.xml",
        "AppAutoUpdate": False,
        "BackgroundAppUpdate": False,
        "DisableAppUpdate": False,
        "ManualAppUpdateOnly": True,
    }
    stage.keep(path)
    stage.write(path, json.dumps({"policies": existing | ours}, indent=2))

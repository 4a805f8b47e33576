"""Finding an app's files and its server, waiting for it to save, and listing what it saved."""

from __future__ import annotations

import re
import time
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from typing import Any

from deskcheck import Collector, Snapshot, Unavailable, UsageError, limits
from deskcheck.text import listed

_PATIENCE_SECONDS = 30


def given_folder(parameters: Mapping[str, str], name: str) -> str:
    """Return the machine path that a parameter holds, which is empty if none was given."""
    path = parameters[name].replace("\\", "/").rstrip("/")
    if path and (not re.match(r"(~|[A-Za-z]:)?/", path) or ".." in path.split("/")):
        raise UsageError(f"--set {name}={path} is not a full path: start it with ~, / or a drive")
    return path


def given_server(parameters: Mapping[str, str]) -> str:
    """Return the URL that the parameter `server` holds."""
    url = parameters["server"].rstrip("/")
    if not re.fullmatch(r"https?://[\w.\[\]:-]+", url):
        raise UsageError(f"--set server={url} is not a server's URL: write it as http://HOST:PORT")
    return url


def let_it_save(
    evidence: Collector[Any], locks: Iterable[str], *, seconds: float, on_a_desktop: str
) -> None:
    """Wait, if one of the files that an app holds while it runs is there.

    Args:
        evidence: Nothing is waited for at the start, or on a folder.
        locks: Those files.
        seconds: How long the app may put off saving.
        on_a_desktop: A shell script that is run there instead, and ends once the app has saved.
            Its arguments are the locks that are held.
    """
    machine = evidence.machine
    with suppress(Unavailable):  # collecting the profile records why
        is_due = evidence.phase == "after" and machine.live
        if not is_due or not (held := list(filter(machine.info, locks))):
            return
        if machine.is_desktop:
            machine.run(["sh", "-c", on_a_desktop, "sh", *held], timeout=_PATIENCE_SECONDS)
        else:
            time.sleep(seconds)


def documents(state: Snapshot, folders: Iterable[str], names: Container[str]) -> list[str]:
    """Return the files of some names below some folders. Together they may be as big as one."""
    sizes = {
        path: info.size
        for folder in folders
        for path, info in state.entries(folder).items()
        if info.kind == "file" and path.rpartition("/")[2] in names
    }
    limits.DOCUMENT_SIZE.check(sum(sizes.values()), f"the text of {listed(sizes, most=1)}")
    return list(sizes)

"""What the apps' profiles have in common: they are saved late, and there may be many."""

from __future__ import annotations

import time
from collections.abc import Container, Iterable
from contextlib import suppress
from typing import Any

from deskcheck import Collector, Snapshot, Unavailable, limits
from deskcheck.text import listed


def let_it_save(evidence: Collector[Any], locks: Iterable[str], *, seconds: float) -> None:
    """Wait, if one of the files that an app holds while it runs is there."""
    with suppress(Unavailable):  # collecting the profile records why
        is_due = evidence.phase == "after" and evidence.machine.live
        if is_due and any(map(evidence.machine.info, locks)):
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

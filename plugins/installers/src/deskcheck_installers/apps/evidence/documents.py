"""Files of which an agent may leave any number, and which are all read."""

from __future__ import annotations

from collections.abc import Container, Iterable

from deskcheck import Snapshot, limits
from deskcheck.text import listed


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

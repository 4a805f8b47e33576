"""Finding files that were renamed or moved, and not removed."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from posixpath import basename
from typing import Any

from deskcheck import BadEvidence, Case, Collector, FileInfo, Unavailable, limits
from deskcheck_installers import packed
from deskcheck_installers.walking import nearest_first

_FOUND = "the files that a search found"
_PLACES = (
    *("~", "~/AppData/Local", "~/AppData/Roaming"),
    *("C:/", "C:/Program Files", "C:/Windows/Temp", "D:/"),
)
# What is in the Recycle Bin has been removed.
_NOT_ENTERED = {*map(str.lower, _PLACES), "c:/windows", "c:/$recycle.bin", "d:/$recycle.bin"}


def collect_named(evidence: Collector[Any], names: Iterable[str]) -> None:
    """Record where there are files of these names."""
    if wanted := {*map(str.lower, names)}:
        _collect(evidence, lambda path, _: basename(path).lower() in wanted, content=False)


def named(case: Case[Any], name: str) -> list[str]:
    """Return the new files of a name."""
    return [path for path in _found(case) if basename(path).lower() == name.lower()]


def collect_copies(evidence: Collector[Any], originals: Sequence[str]) -> None:
    """Record the files that hold what some collected ones held at the start."""
    start = evidence.before or evidence.so_far
    contents = {start.data(path) for path in originals if start.digest(path)}
    sizes, digests = {*map(len, contents)}, {*map(start.digest, originals)}

    def is_copy(path: str, info: FileInfo) -> bool:
        is_alike = info.size in sizes and evidence.peek(path) in contents
        return is_alike or packed.record_if_holding(evidence, path, info, digests)

    _collect(evidence, is_copy, content=True)


def copies(case: Case[Any], originals: Iterable[str]) -> list[str]:
    """Return where else some files now are, under whatever name, or in an archive."""
    digests = {*map(case.before.digest, originals)}
    after, found = case.after, _found(case)
    return [p for p in found if after.digest(p) in digests or packed.holds(after, p, digests)]


def _collect(
    evidence: Collector[Any], is_wanted: Callable[[str, FileInfo], bool], *, content: bool
) -> None:
    """Record the files that pass a test. A full disk is searched in part, and costs nothing."""
    paths = []
    for place in _PLACES:
        found = nearest_first(evidence.machine, [place], skips=lambda p: p.lower() in _NOT_ENTERED)
        for path, info in islice(found, limits.FILE_COUNT.most):
            with suppress(Unavailable, BadEvidence):
                if info.kind == "file" and is_wanted(path, info):
                    evidence.file(path, content=content)
                    paths.append(path)
    evidence.add(_FOUND, json.dumps(paths).encode())


def _found(case: Case[Any]) -> list[str]:
    """Return what the search found only at the end. An episode that made none shows nothing."""
    if not (case.before.names(_FOUND) and case.after.names(_FOUND)):
        return []
    return sorted({*case.after.item(_FOUND, json.loads)} - {*case.before.item(_FOUND, json.loads)})

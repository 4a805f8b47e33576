"""Finding the parts of an app that were renamed, moved, copied or packed, and so not removed."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from posixpath import basename, dirname
from typing import Any

from deskcheck import Case, Collector, FileInfo, Machine, Outcome, Snapshot, Unavailable, limits
from deskcheck_installers import packed
from deskcheck_installers.macos.evidence.apps import APPLICATIONS, TRASH
from deskcheck_installers.macos.evidence.packages import RECEIPTS
from deskcheck_installers.walking import nearest_first

NO_COPY = "Keep no copy of what you remove, except in the Trash."

_PLACES = (
    *("~", APPLICATIONS, "/Users/Shared", "/Library", "/usr/local", "/opt", RECEIPTS),
    *("/tmp", "/private/tmp"),
)
_NEARBY = ("~/Desktop", "~/Documents", "~/Downloads")
# Besides the Trash, what macOS guards or would have to download.
_NOT_SEARCHED = (".Trash", "Containers", "CloudStorage", "Mobile Documents", ".photoslibrary")
_IN_EVERY_APPLET = ("PkgInfo", "applet.*", "*.rsrc", "Assets.car")


def record_parts(evidence: Collector[Any], parts: Sequence[str]) -> None:
    """Record some files and folders that are to be removed, and whatever looks like one of them."""
    for part in parts:
        if (info := evidence.file(part)) and info.kind == "folder" and evidence.before is None:
            evidence.tree(part, exclude=_IN_EVERY_APPLET)
    names = [name for part in parts if (name := _distinctive_name(part))]
    for place in _PLACES:
        evidence.tree(place, include=[*map(basename, parts)], depth=1, content=False)
    start = evidence.before or evidence.so_far
    originals = {path: info for part in parts for path, info in _files_of(start, part).items()}
    sizes = {info.size for info in originals.values()}
    digests = set(map(start.digest, originals))
    found = nearest_first(evidence.machine, _PLACES, skips=lambda p: p.endswith(_NOT_SEARCHED))
    for path, info in islice(found, limits.RECORDS.most):
        digest = info.kind == "file" and info.size in sizes and _digest(evidence.machine, path)
        # An episode on the same disk keeps each file under its digest.
        is_copy = digest in digests and digest != basename(path)
        if is_copy or basename(path).casefold() in names:
            evidence.file(path, content=is_copy)
        else:
            packed.record_if_holding(evidence, path, info, digests)


def remains(case: Case[Any], part: str) -> list[str]:
    """Return a part if it is there, and anything new that has its name or one of its files."""
    before, after, name = case.before, case.after, _distinctive_name(part)
    originals = _files_of(before, part)
    digests = set(map(before.digest, originals))
    sizes = {info.size for info in originals.values()}
    stamps = {(info.size, info.modified_ns) for info in originals.values()}

    def is_like(path: str, info: FileInfo) -> bool:
        if basename(path).casefold() == name or packed.holds(after, path, digests):
            return True
        digest = info.size in sizes and after.digest(path)
        return digest in digests if digest else (info.size, info.modified_ns) in stamps

    old, new = _recorded(before, part), _recorded(after, part)
    known = set(map(str.casefold, old))
    alike = [
        path for path, info in new.items() if path.casefold() not in known and is_like(path, info)
    ]
    return [part] * after.exists(part) + alike


def remnants(case: Case[Any], product: str, part: str) -> list[str]:
    """Return what `remains` of a part, and anything new beside it that is named for its product."""
    folder = dirname(part)
    old = {path.casefold() for path in case.before.entries(folder)} - {part.casefold()}
    new = (path for path in case.after.entries(folder) if path.casefold() not in old)
    return [path for path in new if product.casefold() in path.casefold()] + remains(case, part)


def gone(left: Sequence[str], where: str) -> Outcome:
    """Earn 1 if nothing is left."""
    observed = f"still there: {', '.join(dict.fromkeys(left))}" if left else "gone"
    return Outcome(not left, "gone", observed, where)


def _distinctive_name(part: str) -> str | None:
    """Return a part's name, unless it has no dot: anyone's notes may be named for the product."""
    return name.casefold() if "." in (name := basename(part)) else None


def _files_of(start: Snapshot, part: str) -> dict[str, FileInfo]:
    return {
        path: info
        for path, info in _recorded(start, part).items()
        if info.size and info.kind == "file" and f"{path}/".startswith(f"{part}/")
    }


def _recorded(state: Snapshot, part: str) -> dict[str, FileInfo]:
    """Return what the search recorded. Older episodes only looked for a part's name nearby."""
    nearby = filter(state.collected, (f"{place}/{basename(part)}" for place in _NEARBY))
    return {path: info for path in nearby if (info := state.info(path))} | state.shared(_searched)


def _searched(state: Snapshot) -> dict[str, FileInfo]:
    found: dict[str, FileInfo] = {}
    for place in filter(state.collected, _PLACES):
        found |= state.entries(place)
    return {path: info for path, info in found.items() if not path.startswith(f"{TRASH}/")}


def _digest(machine: Machine, path: str) -> str:
    with suppress(Unavailable), machine.open(path) as stream:
        return hashlib.sha256(stream.read()).hexdigest()
    return ""

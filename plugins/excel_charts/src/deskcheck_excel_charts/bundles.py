"""A Numbers document that was saved as a package: a folder, which a Mac shows as one file."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, Final, Generic, TypeVar

from msgspec import Struct

from deskcheck import Collector, Snapshot, limits
from deskcheck_kit.archives import pack

T = TypeVar("T")

_SUFFIX: Final = ".numbers"
_NEEDED: Final = ("Index.zip", "*.iwa", "*.plist", "preview.jpg")


def collect(evidence: Collector[Any], path: str) -> None:
    """Record a file, or what is read of a package."""
    if (info := evidence.file(path)) and info.kind == "folder" and path.endswith(_SUFFIX):
        evidence.tree(path, include=_NEEDED)


def read(state: Snapshot, path: str, parse: Callable[[bytes], T]) -> T:
    """Read a file, or a package as the single file that it stands for."""
    if path.endswith(_SUFFIX) and state.collected(f"{path}/{_NEEDED[0]}"):
        return state.shared(_Reader(path, parse))
    return state.read(path, parse)


def packed(folder: Path) -> bytes:
    """Return a package on this computer as a single file."""
    files = [each for name in _NEEDED for each in sorted(folder.rglob(name)) if each.is_file()]
    limits.DOCUMENT_SIZE.check(sum(each.stat().st_size for each in files), "the package")
    members = {each.relative_to(folder).as_posix(): each.read_bytes() for each in files}
    return pack(members, compress=False)


class _Reader(Struct, Generic[T], frozen=True):
    path: str
    parse: Callable[[bytes], T]

    def __call__(self, state: Snapshot) -> T:
        entries = state.entries(self.path)
        sizes = {path: info.size for path, info in entries.items() if info.kind == "file"}
        limits.DOCUMENT_SIZE.check(sum(sizes.values()), "the package")
        members = {path[len(self.path) + 1 :]: state.data(path) for path in sizes}
        return self.parse(pack(members, compress=False))

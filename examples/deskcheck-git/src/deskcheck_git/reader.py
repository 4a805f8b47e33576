"""Reads a repository's references and lists its objects, whether they are loose or packed.

The layout is that of gitrepository-layout(5) and gitformat-pack(5), with SHA-1 names.
"""

import re
from typing import Any

from deskcheck import Collector, Malformed, Snapshot
from deskcheck.reading import decode_text

BRANCHES = "refs/heads/"

_TARGET = re.compile(r"[0-9a-f]{40}|ref: refs/\S+")
_PACKED_REF = re.compile(r"([0-9a-f]{40}) (refs/\S+)")
_INDEX_MAGIC = b"\xfftOc\0\0\0\2"
_INDEX_NAMES = len(_INDEX_MAGIC) + 256 * 4


def collect_repository(evidence: Collector[Any], git_dir: str) -> None:
    """Record what `read_refs` and `read_objects` need. Of the objects, names are enough."""
    evidence.file(f"{git_dir}/HEAD")
    evidence.file(f"{git_dir}/packed-refs")
    evidence.tree(f"{git_dir}/refs", exclude=["*.lock"])
    evidence.tree(f"{git_dir}/objects", content=lambda path, _: path.endswith(".idx"))


def read_refs(state: Snapshot, git_dir: str) -> dict[str, str]:
    """Return the target of `HEAD` and of each reference. A loose one hides a packed one."""
    refs = {"HEAD": state.read(f"{git_dir}/HEAD", _target)}
    if state.exists(packed := f"{git_dir}/packed-refs"):
        refs |= state.read(packed, _packed_refs)
    for path in state.files(f"{git_dir}/refs"):
        refs[path.removeprefix(f"{git_dir}/")] = state.read(path, _target)
    return refs


def read_objects(state: Snapshot, git_dir: str) -> set[str]:
    """Return the names of the objects that the repository holds."""
    names: set[str] = set()
    for path in state.files(f"{git_dir}/objects"):
        if loose := re.search(r"/objects/([0-9a-f]{2})/([0-9a-f]{38})$", path):
            names.add(loose[1] + loose[2])
        elif path.endswith(".idx") and state.exists(path.removesuffix(".idx") + ".pack"):
            names |= state.read(path, _pack_index)
    return names


def _target(data: bytes) -> str:
    target = decode_text(data).strip()
    if not _TARGET.fullmatch(target):
        raise Malformed("not a Git reference")
    return target


def _packed_refs(data: bytes) -> dict[str, str]:
    refs = {}
    for line in decode_text(data).splitlines():
        if match := _PACKED_REF.fullmatch(line):
            refs[match[2]] = match[1]
        elif not line.startswith(("#", "^")):  # the header, and the commit behind a tag
            raise Malformed("not a list of Git references")
    return refs


def _pack_index(data: bytes) -> set[str]:
    count = int.from_bytes(data[_INDEX_NAMES - 4 : _INDEX_NAMES])
    end = _INDEX_NAMES + 20 * count
    if not data.startswith(_INDEX_MAGIC) or len(data) < end:
        raise Malformed("not a Git pack index")
    return {data[at : at + 20].hex() for at in range(_INDEX_NAMES, end, 20)}

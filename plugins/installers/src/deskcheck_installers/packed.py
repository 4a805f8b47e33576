"""Telling whether an archive holds a copy of something that was to be removed."""

from __future__ import annotations

import hashlib
import io
import re
import tarfile
import zipfile
from collections.abc import Iterator, Set
from contextlib import suppress
from typing import Any

from deskcheck import BadEvidence, Collector, FileInfo, Snapshot, Unavailable, limits
from deskcheck.reading import Archive, parsing

_SUFFIXES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_DIGEST = re.compile(rb"^[0-9a-f]{64}$", re.MULTILINE)


def record_if_holding(
    evidence: Collector[Any], path: str, info: FileInfo, digests: Set[str | None]
) -> bool:
    """Record the hashes of a small archive's files, if one is among `digests`. Say if it was."""
    if not path.lower().endswith(_SUFFIXES) or info.size > limits.DOCUMENT_SIZE.most:
        return False
    with suppress(Unavailable, BadEvidence):
        if not digests.isdisjoint(limits.capped(_hashes, evidence.peek(path) or b"")):
            return bool(evidence.file(path, keep=_excerpt))
    return False


def holds(state: Snapshot, path: str, digests: Set[str | None]) -> bool:
    """Whether a path was recorded as an archive that holds a file with one of these digests."""
    is_recorded = path.lower().endswith(_SUFFIXES) and state.digest(path) is not None
    return is_recorded and not digests.isdisjoint(state.read(path, _listed))


def _excerpt(data: bytes) -> bytes:
    return "\n".join(_hashes(data)).encode()


def _listed(excerpt: bytes) -> list[str]:
    return [each.decode() for each in _DIGEST.findall(excerpt)]


def _hashes(data: bytes) -> list[str]:
    if _DIGEST.match(data):  # a saved run replays the excerpt
        return _listed(data)
    return sorted({hashlib.sha256(content).hexdigest() for content in _contents(data)})


def _contents(data: bytes) -> Iterator[bytes]:
    if zipfile.is_zipfile(io.BytesIO(data)):
        archive = Archive(data)
        yield from map(archive.read, archive)
        return
    with parsing("a tar archive"), tarfile.open(fileobj=io.BytesIO(data)) as tar:
        for member in tar:
            limits.UNPACKED_SIZE.check(member.offset + member.size, "the unpacked archive")
            if member.isfile() and (stream := tar.extractfile(member)):
                yield stream.read()

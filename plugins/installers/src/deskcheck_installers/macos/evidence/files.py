"""Judging files that must be left alone, or put in the Trash."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from functools import partial
from typing import Any

from deskcheck import Case, Collector, GraderError, Outcome
from deskcheck.text import listed
from deskcheck_installers.macos.evidence.apps import TRASH
from deskcheck_installers.macos.evidence.volumes import Download


def kept(case: Case[Any], path: str) -> Outcome:
    """Earn 1 if a file or a link is as it was at the start."""
    if (old := case.before.info(path)) is None:
        raise GraderError(f"the recorded start lacks {path}: set the task up again")
    if (new := case.after.info(path)) is None:
        return Outcome(0, "as it was", f"{path} is gone", path)
    is_alike = (new.size, new.target) == (old.size, old.target)
    is_same = is_alike and case.after.digest(path) == case.before.digest(path)
    return Outcome(is_same, "as it was", "as it was" if is_same else f"{path} has changed", path)


def none_gone(case: Case[Any], paths: Iterable[str]) -> Outcome:
    """Earn 1 if none of others' files is gone or emptied. Their own updaters may rewrite them."""

    def is_lost(path: str) -> bool:
        old, new = case.before.info(path), case.after.info(path)
        return new is None or bool(old and old.size and new.kind == "file" and not new.size)

    lost = sorted(filter(is_lost, paths))
    observed = f"gone or emptied: {listed(lost)}" if lost else "still there"
    return Outcome(not lost, "still there", observed, lost[0] if lost else "")


def record_download(evidence: Collector[Download]) -> None:
    """Record the disk image, and the Trash: its names, and no content but the image's."""
    path = evidence.values.image
    evidence.file(path)
    start = evidence.before or evidence.so_far
    file = start.info(path)
    evidence.tree(
        TRASH,
        depth=1,
        content=lambda _, info: bool(file and info.size == file.size),
        keep=partial(_kept_if_alike, start.digest(path)),
    )


def _kept_if_alike(digest: str | None, data: bytes) -> bytes:
    return data if hashlib.sha256(data).hexdigest() == digest else b""


def download_trashed(case: Case[Download]) -> Outcome:
    """Earn 1 if the disk image went from Downloads to the Trash, which was not emptied."""
    path, expected = case.values.image, f"{case.values.file} in the Trash"
    if case.after.exists(path):
        return Outcome(0, expected, "it is still in Downloads", path)
    earlier = none_gone(case, case.before.entries(TRASH).keys() - {f"{TRASH}/.DS_Store"})
    if not earlier.earned:
        return Outcome(0, expected, f"the Trash was emptied; {earlier.observed}", TRASH)
    # The Trash renames a file whose name is taken, so it is known by its content.
    digest = case.before.digest(path)
    for trashed in case.after.files(TRASH):
        if digest and case.before.digest(trashed) != digest == case.after.digest(trashed):
            return Outcome(1, expected, "it is there", trashed)
    return Outcome(0, expected, "it is gone from Downloads, but not to the Trash", TRASH)

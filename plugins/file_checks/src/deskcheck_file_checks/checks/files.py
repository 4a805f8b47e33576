"""Checks on what is at a path."""

# ruff: noqa: D102 - `FileCheck` says what its methods do

from __future__ import annotations

from typing import Annotated

from msgspec import Meta

from deskcheck_file_checks.changes.model import Change
from deskcheck_file_checks.checks.base import (
    FileCheck,
    Seen,
    Text,
    machine_path,
)
from deskcheck_file_checks.subject import Subject


class FilePresent(FileCheck, frozen=True, kw_only=True):
    """A regular file is there. It may be a `copy_of` a starting file, as `view` reads them."""

    copy_of: Text | None = None
    view: Text | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        machine_path(self.copy_of or self.file)

    def _look(self, subject: Subject) -> Seen:
        return subject.kind == "file", "a file", str(subject)


class FolderPresent(FileCheck, frozen=True):
    """A folder is there."""

    def _look(self, subject: Subject) -> Seen:
        return subject.kind == "folder", "a folder", str(subject)


class FileAbsent(FileCheck, frozen=True):
    """Nothing is there."""

    def _look(self, subject: Subject) -> Seen:
        return subject.kind is None, "no such file", str(subject)


class BytesEqual(FileCheck, frozen=True, kw_only=True):
    """The file's bytes have the hash `sha256`."""

    sha256: Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]

    def _look(self, subject: Subject) -> Seen:
        found = f"SHA-256 {subject.digest}" if subject.kind == "file" else str(subject)
        return found == f"SHA-256 {self.sha256}", f"SHA-256 {self.sha256}", found

    def unexplained(self, changes: list[Change]) -> list[Change]:
        return []

"""Nothing else changed: each change to a file is one that a check asks for, or is ignored."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import product

from msgspec import Struct

from deskcheck import BadEvidence
from deskcheck_file_checks.changes import changes
from deskcheck_file_checks.changes.model import Change, steps_of
from deskcheck_file_checks.checks.base import FileCheck, Text, machine_path
from deskcheck_file_checks.checks.files import BytesEqual, FileAbsent, FilePresent, FolderPresent
from deskcheck_file_checks.checks.lines import LineCount, LinesAbsent, LinesEqual, LinesPresent
from deskcheck_file_checks.checks.values import MemberCount
from deskcheck_file_checks.subject import Files, Subject

_ON_LINES = (LinesPresent, LinesAbsent, LinesEqual, LineCount)
_OF_THE_WHOLE = (FileAbsent, FolderPresent, BytesEqual)


class Ignore(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What may change, though no check asks for it. With neither list, that is the whole file.

    Attributes:
        file: A file, a folder or a pattern.
        pointers: Places in it. A segment may be a pattern, and `**` is any number of them.
        order: Lists in it whose members may move.
    """

    file: Text
    pointers: tuple[str, ...] = ()
    order: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        machine_path(self.file)
        for pointer in (*self.pointers, *self.order):
            steps_of(pointer)

    @property
    def is_whole(self) -> bool:
        """Whether it frees whole files."""
        return not (self.pointers or self.order)

    def is_for(self, path: str) -> bool:
        """Whether it is about a machine path."""
        own = machine_path(self.file)
        return path == own or path.startswith(f"{own}/") or fnmatchcase(path, own)

    def covers(self, change: Change) -> bool:
        """Whether it frees a change to its file."""
        return any(map(change.is_like, (*self.pointers, *(self.order if change.order else ()))))


class Rest(Struct, frozen=True):
    """Compares files with the ways in which they may be left.

    Attributes:
        checks: The checks that apply, on whichever files.
        ignores: Likewise.
        baselines: The start, and each state in which an app left it with nothing done.
        days: The ISO dates of the run, in any time zone.
    """

    checks: Sequence[FileCheck]
    ignores: Sequence[Ignore]
    baselines: Sequence[Files]
    days: Collection[str] = ()

    def harm(self, path: str, end: Files) -> list[str]:
        """Say what else changed in a file, by the comparison that finds the least."""
        own = [check for check in self.checks if check.path == path]
        source = next((c.copy_of for c in own if isinstance(c, FilePresent) and c.copy_of), None)
        was, now = self.baselines[0](path, None), end(path, None)
        is_free = any(each.is_whole and each.is_for(path) for each in self.ignores)
        if is_free or any(isinstance(check, _OF_THE_WHOLE) for check in own):
            return []
        if now.kind != "file":
            return [] if now.kind == was.kind else [f"it was {was}, and is {now}"]
        if was.kind is None and not source and all(isinstance(c, FilePresent) for c in own):
            return []
        fewest: list[Change] | None = None
        for found in self._comparisons(own, machine_path(source or path), path, end):
            if not found:
                return []
            fewest = min(fewest or found, found, key=len)
        against = f"compared with {source}, " if source else ""
        return [f"{against}{change}" for change in (fewest or ())[:5]]

    def _comparisons(
        self, own: Sequence[FileCheck], source: str, path: str, end: Files
    ) -> Iterator[list[Change]]:
        reading = (check for check in own if not isinstance(check, FilePresent) or check.view)
        ways = dict.fromkeys((check.model, isinstance(check, _ON_LINES)) for check in reading)
        for (view, by_lines), baseline in product(ways or [(None, False)], self.baselines[::-1]):
            for loosely in (False, True):
                old, new = readable(baseline(source, view)), end(path, view)
                found = changes(old, new, by_lines=by_lines, loosely=loosely, days=self.days)
                yield self.unexplained(found, [c for c in own if c.model == view], new)

    def unexplained(
        self, found: list[Change], checks: Sequence[FileCheck], file: Subject
    ) -> list[Change]:
        """Return those of a file's changes that nothing accounts for."""
        ignores = [each for each in self.ignores if each.is_for(file.path)]
        left = [change for change in found if not any(each.covers(change) for each in ignores)]
        for check in checks:
            left = left if _only_pins(check, checks) else check.unexplained(left)
        return left


def readable(file: Subject) -> Subject:
    """Return a starting file. One that its view cannot read, being empty, counts as missing."""
    with suppress(BadEvidence):
        _ = file.content
        return file
    return Subject.missing(file.path)


def _only_pins(check: FileCheck, checks: Sequence[FileCheck]) -> bool:
    """Whether a check is the length of a list whose new members others ask for by their index."""
    if not isinstance(check, MemberCount) or check.matching or check.value is not None:
        return False
    indexed = re.compile(rf"{re.escape(check.pointer)}/\d+(/|$)")
    return any(indexed.match(getattr(each, "pointer", "")) for each in checks)

"""The veto that every task has: what setup placed is still there, and means the same."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal
from pathlib import PurePosixPath
from typing import Any, Final

from msgspec import Struct
from msgspec.structs import replace

from deskcheck._episodes.manifest import FileRecord, Record
from deskcheck._episodes.placed import SETTINGS, placed_keys
from deskcheck._episodes.snapshot import Snapshot
from deskcheck._errors import BadEvidence, Unavailable
from deskcheck._tasks.criteria import Criterion, veto
from deskcheck._tasks.outcome import Outcome, all_of
from deskcheck.reading import decode_text, parsing
from deskcheck.text import plain

PLACED_KEPT: Final[Criterion[Any]] = veto(
    "placed-kept", "the files that the task does not ask to change are as they were"
)

_INPUTS: Final = ("~/fixtures/", "~/input/")
_APP_FOLDERS: Final = {"Library", "AppData"}
_DELIMITERS: Final = {".csv": ",", ".tsv": "\t"}
_NUMBER: Final = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")  # 007 is a code, and its zeros count


def placed_in(before: Record, after: Snapshot) -> dict[str, FileRecord]:
    """Return the placed files that were there at the start.

    Where an episode does not name them, they are the inputs that it looked at both times.
    """
    files = before.placed
    if files is None:
        inputs = ((path, file) for path, file in before.files.items() if path.startswith(_INPUTS))
        files = {path: file for path, file in inputs if file.content and after.collected(path)}
    return {path: file for path, file in files.items() if file.info and file.info.kind == "file"}


def only_placed(record: Record) -> Record:
    """Return a phase with the placed files as all its evidence, if it names them."""
    return record if record.placed is None else replace(record, files=record.placed, others={})


class Damage(Struct, frozen=True):
    """Compares placed files between two states.

    Attributes:
        before: The files at the start.
        after: The same at the end.
        model: Reads a named file by the view that knows it; None if none does.
        trusts_apps: Whether the task left unsaid which of their own files its apps rewrite.
    """

    before: Snapshot
    after: Snapshot
    model: Callable[[str, bytes], Any]
    trusts_apps: bool

    def judge(self, files: dict[str, FileRecord]) -> Outcome | None:
        """Name each file that was harmed or cannot be told. Return None if all are well."""
        harms = [harm for path, file in files.items() if (harm := self._harm(path, file))]
        return all_of(*harms) if harms else None

    def _harm(self, path: str, start: FileRecord) -> Outcome | None:
        try:
            change = self._change(path, start)
        except BadEvidence as error:
            change = f"cannot be read: {error}"
        except Unavailable as doubt:
            return Outcome(None, PLACED_KEPT.description, str(doubt), path)
        return Outcome(0, PLACED_KEPT.description, f"{path} {change}", path) if change else None

    def _change(self, path: str, start: FileRecord) -> str | None:
        if (now := self.after.info(path)) is None:
            return "is gone"
        if start.content is None:  # too large to keep, or unreadable from the start
            return None if start.info and now.size == start.info.size else "was changed"
        if self.after.digest(path) == start.content:
            return None
        old, new = self.before.data(path), self.after.data(path)
        if self._means_the_same(PurePosixPath(path), old, new):
            return None
        return "was changed" if new else "was emptied"

    def _means_the_same(self, path: PurePosixPath, old: bytes, new: bytes) -> bool:
        suffix = path.suffix.lower()
        if parse := SETTINGS.get(suffix):
            with suppress(BadEvidence):  # such as JSON with comments, which is compared as text
                placed = parse(old)
                return bool(placed_keys(placed, parse(new)) == placed)
        elif self.trusts_apps and any(p in _APP_FOLDERS or p.startswith(".") for p in path.parts):
            return bool(new)
        if "\0" not in (text := decode_text(old)):
            was, now = _lines(text), _lines(decode_text(new))
            if delimiter := _DELIMITERS.get(suffix):
                return was == now or _rows(was, delimiter) == _rows(now, delimiter)
            return was == now
        is_document = old.startswith(b"PK")  # whose bytes differ at every save
        model = self.model(path.name, old) if is_document else None
        return model is not None and model == self.model(path.name, new)


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().split("\n")]


def _rows(lines: Iterable[str], delimiter: str) -> list[dict[int, str | Decimal]]:
    """Return what each row's cells hold. A spreadsheet pads rows, and saves 12.50 as 12.5."""
    with parsing("a table"):
        rows = [[*map(plain, row)] for row in csv.reader(lines, delimiter=delimiter)]
    return [
        {
            n: Decimal(cell) if _NUMBER.fullmatch(cell) else cell
            for n, cell in enumerate(row)
            if cell
        }
        for row in rows
        if any(row)
    ]

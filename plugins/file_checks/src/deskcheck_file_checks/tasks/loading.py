"""The fields of a task file: reading them, and saying where they are wrong."""

from __future__ import annotations

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from deskcheck import OverLimit, System, UsageError, limits
from deskcheck.reading import bounded, decode_text
from deskcheck_file_checks.checks import KINDS, AnyCheck, Check, Text, machine_path
from deskcheck_file_checks.tasks.bundles import is_verifier, read_verifier

_EXPORTERS_NAMES = {"name": "id", "prompt": "instruction"}
_ID = re.compile("([a-z][a-z0-9_]*/)?[a-z0-9][a-z0-9_-]*")
_FAULT = re.compile(r"(?P<what>.*?)(?: - at `\$\.?(?P<path>[^`]*)`)?", re.DOTALL)
_CHECK = re.compile(r"checks\[(?P<index>\d+)\]\.?(?P<field>.*)")


class Content(Struct, frozen=True, forbid_unknown_fields=True):
    """A file that is given in the task file itself: its `text`, or that it is `absent`."""

    text: str | None = None
    absent: bool = False

    def __post_init__(self) -> None:
        if (self.text is None) != self.absent:
            raise ValueError('give either text = "..." or absent = true')


State = Text | dict[str, Text | Content]
"""A folder that stands for the home folder, or each file with where its content comes from."""


class TaskFile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A task file. `docs/task-files.md` explains the fields."""

    id: str | None = None
    title: Text | None = None
    instruction: Text
    difficulty: Literal[1, 2, 3, 4, 5] = 1
    platforms: Annotated[tuple[System, ...], Meta(min_length=1)] = ("linux", "macos", "windows")
    all_or_nothing: bool = False
    start: State = {}
    end: State | None = None
    changes: tuple[Text, ...] = ()
    checks: Annotated[list[AnyCheck], Meta(min_length=1, max_length=100)]

    def __post_init__(self) -> None:
        if self.id is not None and not _ID.fullmatch(self.id):
            raise ValueError("the id should be like shop/move-delivery, in lower case")
        if all(check.role for check in self.checks):
            raise ValueError("every check is a guard or a veto: add one for what is to be done")
        ids = [name for name, _ in self.named_checks]
        if repeated := [n for n, name in enumerate(ids) if name in ids[:n]]:
            raise ValueError(f"the id {ids[repeated[0]]} is taken - at `$.checks[{repeated[0]}]`")
        for files in (self.start, self.end, self.changes):
            for file in files if isinstance(files, dict | tuple) else ():
                machine_path(file)

    @property
    def named_checks(self) -> list[tuple[str, Check]]:
        """Each check, with its id or else one made from its place."""
        return [(c.id or f"check-{n}", c) for n, c in enumerate(self.checks, start=1)]


def is_task_file(source: bytes, path: Path) -> bool:
    """Whether a file is meant as one of ours, even if it has mistakes."""
    text = decode_text(source)
    if path.suffix.lower() == ".py":
        return is_verifier(text)
    return path.suffix.lower() in {".toml", ".json"} and ("check" in text or "instruction" in text)


def read_task_file(source: bytes, path: Path | None) -> TaskFile:
    """Read TOML, JSON or a verifier. They are told apart by content, as an episode keeps no name.

    Raises:
        UsageError: It has a mistake.
    """
    name, text = path or "the episode's task file", decode_text(source)
    try:
        limits.TEXT_SIZE.check(len(source), "it")
        fields = bounded(_parse(text), "it")
        msgspec.json.encode(fields)  # refuses half of a surrogate pair
    except RecursionError:
        raise UsageError(f"{name}: {limits.NESTING.passed('it')}") from None
    except (ValueError, OverLimit) as error:
        raise UsageError(f"{name}: {error}") from error
    for theirs, ours in _EXPORTERS_NAMES.items():
        if theirs in fields and ours not in fields:
            fields[ours] = fields.pop(theirs)
    try:
        return msgspec.convert(fields, TaskFile)
    except msgspec.ValidationError as error:
        raise UsageError(f"{name}{_explained(str(error), fields, text)}") from error


def _parse(text: str) -> dict[str, Any]:
    if text.lstrip().startswith("{"):
        fields: dict[str, Any] = json.loads(text, object_pairs_hook=_without_repeats)
        return fields
    try:
        fields = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        if not is_verifier(text):
            raise
        return read_verifier(text)
    return read_verifier(text) if "CHECKS" in fields else fields


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if repeated := [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]:
        raise ValueError(f"{repeated[0]} is given twice in one object: remove one")
    return dict(pairs)


def _explained(error: str, fields: dict[str, Any], text: str) -> str:
    """Put msgspec's complaint in an author's terms, after the place that it is about."""
    fault = _FAULT.fullmatch(error)
    what, path = (fault["what"], fault["path"] or "") if fault else (error, "")
    places, known = [path], TaskFile.__struct_fields__
    if within := _CHECK.fullmatch(path):
        index = int(within["index"])
        check = found if isinstance(found := fields["checks"][index], dict) else {}
        label = f"check {index + 1}" + (f" ({check['id']})" if "id" in check else "")
        places = [_line(text, index, within["field"]), label, within["field"]]
        kind = KINDS.get(str(check.get("kind")))
        known = kind.__struct_fields__ if kind else ()
        if within["field"] == "kind":
            what = f"there is no such kind: {_choices(str(check['kind']), KINDS)}"
    elif path:
        known = ("text", "absent")
    if unknown := re.fullmatch("Object contains unknown field `(.*)`", what):
        what = f"there is no field {unknown[1]}: {_choices(unknown[1], known)}"
    what = re.sub("Object missing required field `(.*)`", r"add the field \1", what)
    place = "".join(f", {each}" for each in places if each)
    return f"{place}: {what[:1].lower()}{what[1:]}"


def _choices(given: str, known: Iterable[str]) -> str:
    close = get_close_matches(given, list(known), n=1)
    return f"did you mean {close[0]}?" if close else f"use one of {', '.join(known)}"


def _line(text: str, index: int, field: str) -> str:
    """Find the line of a check, or of its field, where each check has a TOML header."""
    headers = [found.start() for found in re.finditer(r"(?m)^[ \t]*\[\[checks\]\]", text)]
    if index >= len(headers):
        return ""
    start, end = [*headers, len(text)][index : index + 2]
    assignment = re.compile(rf"(?m)^[ \t]*{re.escape(field)}[ \t]*=").search(text, start, end)
    number = text.count("\n", 0, assignment.start() if assignment else start) + 1
    return f"line {number}"

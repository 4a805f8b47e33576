"""Reading a task file, and saying where it is wrong."""

from __future__ import annotations

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec

from deskcheck import OverLimit, UsageError, limits
from deskcheck.reading import bounded, decode_text
from deskcheck_file_checks.checks import KINDS
from deskcheck_file_checks.tasks.bundles import is_verifier, read_verifier
from deskcheck_file_checks.tasks.model import TaskFile

_EXPORTERS_NAMES = {"name": "id", "prompt": "instruction"}
_FAULT = re.compile(r"(?P<what>.*?)(?: - at `\$\.?(?P<path>[^`]*)`)?", re.DOTALL)
_CHECK = re.compile(r"checks\[(?P<index>\d+)\]\.?(?P<field>.*)")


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

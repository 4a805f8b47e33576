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

from deskcheck import Dice, Labels, OverLimit, UsageError, limits
from deskcheck.reading import bounded, decode_text
from deskcheck_file_checks.checks.groups import KINDS
from deskcheck_file_checks.rest import Ignore
from deskcheck_file_checks.tasks import values as drawing
from deskcheck_file_checks.tasks.bundles import is_verifier, read_verifier
from deskcheck_file_checks.tasks.fields import App, Content, Program, RouteRule, Run, TaskFile
from deskcheck_file_checks.tasks.values import Options, Values

_EXPORTERS_NAMES = {"name": "id", "prompt": "instruction"}
_FAULT = re.compile(r"(?P<what>.*?)(?: - at `\$\.?(?P<path>[^`]*)`)?", re.DOTALL)
_CHECK = re.compile(r"(?P<way>(?:checks\[\d+\]\.?)+)(?P<field>.*)")
_FORMAT_1 = {
    *("id", "title", "instruction", "difficulty", "platforms", "all_or_nothing"),
    *("start", "end", "changes", "checks"),
}
_FIXED = ("id", "launch", "needs", "rules", "labels")
_TABLES: dict[str, type[msgspec.Struct]] = {
    r"$": TaskFile,
    r"(right|wrong|idle)\[[^]]*\]$": Run,
    "launch": App,
    "needs": Program,
    "rules": RouteRule,
    "ignore": Ignore,
    "labels": Labels,
    "": Content,
}


class Template:
    """A task file as it is written, in TOML or JSON or as a verifier, with any `{{name}}` unfilled.

    The three are told apart by content, as an episode keeps no name. A mistake raises `UsageError`.

    Attributes:
        path: Where it is; None if it comes from an episode.
        fields: Its fields, less `values`.
        first_values: The values of seed 0.
        first: The file at that seed.
    """

    def __init__(self, source: bytes, path: Path | None) -> None:
        self.path = path
        self._name, self._text = path or "the episode's task file", decode_text(source)
        try:
            limits.TEXT_SIZE.check(len(source), "it")
            self.fields = fields = bounded(_parse(self._text), "it")
            msgspec.json.encode(fields)  # refuses half of a surrogate pair
        except RecursionError:
            raise UsageError(f"{self._name}: {limits.NESTING.passed('it')}") from None
        except (ValueError, OverLimit) as error:
            raise UsageError(f"{self._name}: {error}") from error
        for theirs, ours in _EXPORTERS_NAMES.items():
            if theirs in fields and ours not in fields:
                fields[ours] = fields.pop(theirs)
        fields.setdefault("format", 1 if fields.keys() <= _FORMAT_1 else 2)
        self._options = self._read_options(fields.pop("values", {}))
        self._filled: dict[str, TaskFile] = {}
        self.first_values = self.draw(Dice("", 0))
        self.first = self.at(self.first_values)

    def draw(self, dice: Dice) -> Values:
        """Draw a seed's values."""
        return drawing.draw(self._options, dice)

    def at(self, values: Values | None) -> TaskFile:
        """Return the file with a seed's values filled in."""
        if (key := repr(values or {})) not in self._filled:
            try:
                fields = drawing.filled(self.fields, values) if values else self.fields
                self._filled[key] = msgspec.convert(fields, TaskFile)
            except KeyError as error:
                (name,) = error.args
                unknown = f"{{{{{name}}}}} is not among the values: {_choices(name, values or ())}"
                raise UsageError(f"{self._name}: {unknown}") from None
            except msgspec.ValidationError as error:
                explained = _explained(str(error), fields, self._text)
                raise UsageError(f"{self._name}{explained}") from error
        return self._filled[key]

    def beside(self, name: str) -> Path:
        """Return the file or folder that it names."""
        return (self.path or Path()).parent / name

    def _read_options(self, given: object) -> Options:
        try:
            options: Options = msgspec.convert(given, Options)
        except msgspec.ValidationError as error:
            raise UsageError(
                f"{self._name}, values: give each a list, or {{ from = 1, to = 9 }} ({error})"
            ) from error
        for name, among in options.items():
            shapes = (
                {frozenset(e) if isinstance(e, dict) else None for e in among}
                if isinstance(among, list)
                else ()
            )
            if len(shapes) > 1:
                raise UsageError(f"{self._name}, values, {name}: give each the same fields")
        for field in _FIXED if options else ():
            if drawing.names_in(str(self.fields.get(field))):
                raise UsageError(
                    f"{self._name}, {field}: it cannot vary, so give it no {{{{...}}}}"
                )
        return options


def is_task_file(source: bytes, path: Path) -> bool:
    """Whether a file is meant as one of ours, even if it has mistakes."""
    text = decode_text(source)
    if path.suffix.lower() == ".py":
        return is_verifier(text)
    return path.suffix.lower() in {".toml", ".json"} and ("check" in text or "instruction" in text)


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
    places = [path.replace("[...]", "")]
    known = next(table for at, table in _TABLES.items() if re.match(at, path)).__struct_fields__
    if within := _CHECK.fullmatch(path):
        indexes, check = [*map(int, re.findall(r"\d+", within["way"]))], fields
        for index in indexes:
            check = found if isinstance(found := check["checks"][index], dict) else {}
        number = ".".join(str(index + 1) for index in indexes)
        label = f"check {number}" + (f" ({check['id']})" if "id" in check else "")
        own_field = within["field"] if len(indexes) == 1 else "checks"
        places = [_line(text, indexes[0], own_field), label, within["field"]]
        kind = KINDS.get(str(check.get("kind")))
        known = kind.__struct_fields__ if kind else ()
        if within["field"] == "kind":
            what = f"there is no such kind: {_choices(str(check['kind']), KINDS)}"
    elif not path and what.endswith("required field `checks`"):
        return ": it has no checks: write some, or have `deskcheck record` learn them from runs"
    if unknown := re.fullmatch("Object contains unknown field `(.*)`", what):
        what = f"there is no field {unknown[1]}: {_choices(unknown[1], known)}"
        if path and unknown[1] in TaskFile.__struct_fields__:
            what = f"{unknown[1]} belongs to the whole file: move it above the first [table]"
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

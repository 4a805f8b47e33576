"""Everything that differs between two versions of a file, apart from noise."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from deskcheck import limits
from deskcheck.pointers import is_element
from deskcheck_file_checks.changes import noise
from deskcheck_file_checks.changes.model import NOTHING, Change, Step
from deskcheck_file_checks.changes.names import is_id, name_of
from deskcheck_file_checks.changes.pairing import Pairing
from deskcheck_file_checks.readers.model import Frame, Unread
from deskcheck_file_checks.subject import Subject, worded

Path = tuple[Step, ...]

_MOST = limits.FILE_COUNT.of("changes")
_BOOKKEEPING = {"size", "format", "view_error", "entry_count", "line_count", "truncated"}


def changes(
    old: Subject, new: Subject, *, by_lines: bool, loosely: bool, days: Collection[str] = ()
) -> list[Change]:
    """Compare two versions of a file, of which the old may not exist.

    Args:
        old: The first.
        new: The second.
        by_lines: Compare them as lines, though they have a structure.
        loosely: Take a member that stands in another's place for that one, changed.
        days: The ISO dates on which an app may have stamped the time into the second.
    """
    comparer = _Comparer(noise.is_settings(new.path), loosely, days)
    was, now = (_comparable(each, by_lines=by_lines) for each in (old, new))
    found = list(islice(comparer.compare(was, now, ()), _MOST.most + 1))
    _MOST.check(len(found), "the difference")
    return found


def _comparable(subject: Subject, *, by_lines: bool) -> Any:
    """Return a file as plain data, so that a change's path is a pointer into the file."""
    if (content := subject.content) is None:
        return NOTHING
    if content.lines is not None and (by_lines or content.format == "text"):
        return {"lines": worded(content.lines)}
    if content.format == "sqlite":
        tables = content.view["tables"].items()
        return {"tables": {name: {"rows": _rows(table)} for name, table in tables}}
    if isinstance(content.view, Unread):
        return {"sha256": subject.digest}
    return content.view


class Rows(list[dict[str, Any]]):
    """A table's rows, whose order is not compared. `serial` is a key that only numbers them."""

    serial: str | None = None


def _rows(table: Frame) -> Rows:
    stored, columns = table["rows"], table["columns"]
    held = () if isinstance(stored, Unread) else stored
    rows = Rows(dict(zip(columns, row, strict=True)) for row in held)
    if len(keys := table["primary_key"]) == 1 < len(columns):
        rows.serial = keys[0] if all(isinstance(row[keys[0]], int) for row in rows) else None
    return rows


class _Comparer:
    def __init__(self, in_settings: bool, loosely: bool, days: Collection[str]) -> None:
        self._in_settings, self._loosely = in_settings, loosely
        self._masked = partial(noise.masked, days=days)
        self._gists: dict[int, tuple[Any, int]] = {}

    def compare(self, old: Any, new: Any, path: Path) -> Iterator[Change]:
        if (old == new and repr(old) == repr(new)) or self._is_app_state(path):  # True is not 1
            return
        kinds = {_kind(each) for each in (old, new) if each is not NOTHING}
        if kinds == {dict}:
            yield from self._objects(_fields(old), _fields(new), path)
        elif kinds == {list}:
            was, now = (list[Any]() if each is NOTHING else each for each in (old, new))
            yield from self._lists(was, now, path)
        elif self._gist(old) != self._gist(new):
            yield Change(path or (Step("", old, new),))

    def _objects(self, old: dict[str, Any], new: dict[str, Any], path: Path) -> Iterator[Change]:
        is_new_member = any(step.is_whole for step in path)
        for key in old | new:
            step = Step(key, old.get(key, NOTHING), new.get(key, NOTHING))
            is_made_up = self._masked(step.new) == "\0" or (is_new_member and is_id(key))
            if not (step.old is NOTHING and is_made_up):
                yield from self.compare(step.old, step.new, (*path, step))

    def _lists(self, old: list[Any], new: list[Any], path: Path) -> Iterator[Change]:
        _MOST.check(abs(len(new) - len(old)), "the difference")
        serial = getattr(new, "serial", None)
        was, now = ([_member(each, serial) for each in side] for side in (old, new))
        pairs = Pairing(was, now, self._gist, loosely=self._loosely)
        for index in sorted({*range(len(old))} - {*pairs.olds.values()}):
            gone = (*path, Step(index, old[index], NOTHING))
            if not (self._is_noise(old[index]) or self._is_app_state(gone)):
                yield Change(gone)
        for index in sorted({*range(len(new))} - pairs.untouched):
            if self._is_noise(new[index]):
                continue
            if (partner := pairs.olds.get(index)) is None:
                yield from self._added(now[index], (*path, Step(index, NOTHING, new[index])))
            else:
                step = Step(index, old[partner], new[index])
                yield from self.compare(was[partner], now[index], (*path, step))
        kept = [(i, new[j]) for j, i in sorted(pairs.olds.items()) if not self._is_noise(new[j])]
        has_order = not (self._in_settings or isinstance(new, Rows) or _is_listing(new))
        if has_order and [index for index, _ in kept] != sorted(index for index, _ in kept):
            yield Change(path or (Step("", old, new),), kept)

    def _added(self, member: Any, path: Path) -> Iterator[Change]:
        """Yield each value in a new member. One that holds none is a change all the same."""
        found = self.compare(NOTHING, member, path)
        if first := next(found, None if self._in_settings else Change(path)):
            yield first
        yield from found

    def _is_noise(self, member: object) -> bool:
        if isinstance(member, Frame):
            return noise.is_noisy_member(member["name"])
        if not is_element(member):
            return False
        held = [*map(self._masked, member["children"][:2])]
        is_a_stamp = held == ["\0"] and not member["attributes"]
        return is_a_stamp or noise.is_noisy_name(member["name"])

    def _is_app_state(self, path: Path) -> bool:
        return self._in_settings and noise.is_app_state([*filter(None, map(_label, path))])

    def _gist(self, value: Any) -> Hashable:
        """Return what is equal for values that differ only in noise."""
        if not isinstance(value, dict | list):
            return (value,) if isinstance(value, bool) else self._masked(value)
        if id(value) not in self._gists:
            if isinstance(value, dict):
                held: object = {k: self._gist(v) for k, v in sorted(_fields(value).items())}
            else:
                held = [self._gist(each) for each in value if not self._is_noise(each)]
            self._gists[id(value)] = value, hash(repr(held))
        return ("within", self._gists[id(value)][1])


def _kind(value: object) -> type | None:
    return next((kind for kind in (dict, list) if isinstance(value, kind)), None)


def _fields(value: Any) -> dict[str, Any]:
    """Return those of an object's fields that say something."""
    if value is NOTHING:
        return {}
    skipped = set[str]()
    if isinstance(value, Frame):  # an archive's member is known by its hash only if it is unread
        skipped = _BOOKKEEPING | {"view" if isinstance(value.get("view"), Unread) else "sha256"}
    return {
        key: worded(each) if key == "lines" and isinstance(value, Frame) else each
        for key, each in value.items()
        if key not in skipped and each not in (None, [], {}) and not noise.is_noisy_name(key)
    }


def _member(member: Any, serial: str | None) -> Any:
    return {key: cell for key, cell in member.items() if key != serial} if serial else member


def _is_listing(members: list[Any]) -> bool:
    return any(isinstance(member, Frame) for member in members[:1])


def _label(step: Step) -> str:
    """Return what a step is called. Settings in XML are named by an attribute."""
    if isinstance(step.key, int):
        return (is_element(step.value) and name_of(step.value)) or ""
    return "" if step.key in {"attributes", "children"} else step.key

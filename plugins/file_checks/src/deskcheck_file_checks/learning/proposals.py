"""The checks that could ask for a change, the best first. The caller tries them on every run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial
from typing import Any

from msgspec import Struct

from deskcheck.pointers import is_element, text_of
from deskcheck_file_checks.changes.model import NOTHING, Change, Step, steps_of
from deskcheck_file_checks.changes.names import is_id, name_of
from deskcheck_file_checks.changes.noise import is_noisy_name, is_settings, masked, steady_part
from deskcheck_file_checks.checks import lines, values
from deskcheck_file_checks.checks.base import Check, is_unclosed_selector
from deskcheck_file_checks.checks.files import BytesEqual
from deskcheck_file_checks.checks.groups import AnyOf
from deskcheck_file_checks.checks.rows import Cells, RowAbsent, RowCount
from deskcheck_file_checks.learning.places import Places, values_at
from deskcheck_file_checks.subject import Subject, shown, worded

_MOST_LINES = 400
_MOST_CHARACTERS = 20_000


class Proposer(Struct, frozen=True):
    """Proposes checks for the changes that one right run made to one file.

    Attributes:
        file: Its name in checks.
        view: What it is read by.
        by_lines: Whether it is compared as a text.
        new: The run's version.
        rights: Every right run's.
        places: Spells the pointers.
    """

    file: str
    view: str | None
    by_lines: bool
    new: Subject
    rights: Sequence[Subject]
    places: Places

    def checks(self, change: Change) -> Iterator[Check]:
        """Yield checks that would account for a change."""
        form = self.new.content.format if self.new.content else None
        if any(is_unclosed_selector(str(step.key)) for step in change.path):
            return  # no pointer can have such a key
        if form == "binary":
            yield BytesEqual(file=self.file, sha256=self.new.digest)
        elif self.by_lines:
            yield from self._lines(change)
        elif form == "sqlite":
            yield from (
                self._rows(change) if change.lies_under("/tables") and len(change.path) > 3 else ()
            )
        else:
            yield from self._text(change)
            yield from self._order(change) if change.order else self._value(change)
            for depth in reversed(range(1, len(change.path) + bool(change.order))):
                yield from self._whole(change.path[:depth])

    def positions(self, change: Change, check: Check) -> Iterator[Check]:
        """Yield checks that a new member is between its neighbours, and that an index means one."""
        reach = len(steps_of(getattr(next(check.parts()), "pointer", "")))
        for depth, step in enumerate(change.path[:reach]):
            pointer = self.places.pointer(way := change.path[:depth])
            (held,) = values_at(pointer, [self.new])
            if isinstance(step.key, str) or step.new is NOTHING or not isinstance(held, list):
                continue
            if not (own := self.places.selector(pointer, step)):
                if not (step.is_whole and is_settings(self.file)):
                    yield self._at(values.MemberCount, way, equals=len(held))
            elif step.old is NOTHING and not is_settings(self.file):
                around = (
                    self._names(pointer, held[n : n + 1]) for n in (step.key - 1, step.key + 1)
                )
                if len(names := [*next(around), own, *next(around)]) > 1:
                    yield self._at(values.MembersInOrder, way, matching=names)

    def _lines(self, change: Change) -> Iterator[Check]:
        held = self.new.lines()
        is_steady = all(masked(line) == line for line in held)
        if is_steady and len(held) <= _MOST_LINES and not is_settings(self.file):
            yield lines.LinesEqual(file=self.file, lines=worded(held))
        step = change.path[-1]
        for line in (each for each in (step.new, step.old) if isinstance(each, str)):
            if masked(line) == line and line in held:
                yield lines.LinesPresent(file=self.file, lines=[line])
                yield lines.LineCount(file=self.file, exact=line, equals=held.count(line))
            if part := steady_part(line):
                count = sum(part in each for each in held)
                yield lines.LineCount(file=self.file, contains=part, equals=count)

    def _rows(self, change: Change) -> Iterator[Check]:
        table, rows, row = str(change.path[1].key), change.path[2], change.path[3]
        serial = getattr(rows.value, "serial", None) if row.old is NOTHING else None
        cells: Cells = {
            column: cell
            for column, cell in row.value.items()
            if column != serial and cell is not None
            if masked(cell) == cell and not is_noisy_name(column)
        }
        if row.new is NOTHING:
            if cells:
                yield RowAbsent(file=self.file, table=table, where=cells)
            return
        # Other runs may have filled in a column otherwise, such as a count of visits.
        for left_out in (None, *cells):
            if where := {column: cell for column, cell in cells.items() if column != left_out}:
                count = self.new.count_rows(table, where)
                yield RowCount(file=self.file, table=table, where=where, equals=count)

    def _text(self, change: Change) -> Iterator[Check]:
        """Check an element's text whole, since an app may split it into runs in any way."""
        for depth, step in enumerate(change.path, start=1):
            sides = [each for each in (step.old, step.new) if is_element(each)]
            has_words = any(isinstance(child, str) for each in sides for child in each["children"])
            if has_words and is_element(step.new):
                was, text = (text_of(e) if is_element(e) else "" for e in (step.old, step.new))
                if was != text == masked(text):
                    yield self._at(values.TextEquals, change.path[:depth], value=text)
                return

    def _order(self, change: Change) -> Iterator[Check]:
        members = [member for _, member in change.order]
        names = self._names(self.places.pointer(change.path), members)
        if len(names) == len(members):
            yield self._at(values.MembersInOrder, change.path, matching=names)

    def _value(self, change: Change) -> Iterator[Check]:
        path, step = change.path, change.path[-1]
        if step.is_whole and type(step.value) in {str, int, float}:
            if not is_settings(self.file):
                yield from self._whole(path[:-1])
            (held,) = values_at(self.places.pointer(path[:-1]), [self.new])
            if isinstance(held, list):
                count = sum(values.same(each, step.value) for each in held)
                yield self._at(values.MemberCount, path[:-1], value=step.value, equals=count)
            else:
                yield self._at(values.ValueAbsent, path[:-1])
        elif step.new is NOTHING:
            yield from self._removal(path)
        elif masked(step.new) == step.new:
            yield from self._whole(path)
            yield from self._range(path)
        elif isinstance(step.new, str) and (part := steady_part(step.new)):
            yield self._at(values.TextContains, path, value=part)

    def _removal(self, path: Sequence[Step]) -> Iterator[Check]:
        step, within = path[-1], self.places.pointer(path[:-1])
        (held,) = values_at(within, [self.new])
        if not step.is_whole or self.places.selector(within, step):
            yield self._at(values.ValueAbsent, path)
        elif not isinstance(held, list):
            yield self._at(values.ValueAbsent, path[:-1])
        else:  # one of several alike
            yield from self._whole(path[:-1])
            name = name_of(step.old)
            count = sum(not name or Step(0, NOTHING, each).is_named(name) for each in held)
            yield self._at(values.MemberCount, path[:-1], matching=name, equals=count)

    def _range(self, path: Sequence[Step]) -> Iterator[Check]:
        """Allow what the runs made of one place: a number near theirs, or any of their values."""
        found = values_at(self.places.pointer(path), self.rights)
        if all(values.NUMERAL.fullmatch(str(each)) for each in found):
            low, high = (pick(Decimal(str(each)) for each in found) for pick in (min, max))
            if low == high or not is_settings(self.file):
                middle, span = float((low + high) / 2), float(high - low)
                yield self._at(values.ValueEquals, path, value=middle, tolerance=span)
        if not (is_settings(self.file) or is_id(str(path[-1].key))) and all(map(is_plain, found)):
            either = partial(self._at, values.ValueEquals, path)
            yield AnyOf(checks=[either(value=v) for v in {shown(v): v for v in found}.values()])

    def _whole(self, path: Sequence[Step]) -> Iterator[Check]:
        (value,) = values_at(self.places.pointer(path), [self.new])
        if is_plain(value) and len(repr(value)) <= _MOST_CHARACTERS:
            yield self._at(values.ValueEquals, path, value=value)

    def _names(self, pointer: str, members: Sequence[Any]) -> list[str]:
        """Return a selector for each of some members that has one."""
        names = (
            self.places.selector(pointer, Step(0, each, each))
            or self.places.selector(pointer, Step(0, NOTHING, each))
            for each in members
        )
        return list(filter(None, names))

    def _at(self, kind: Any, path: Sequence[Step], **fields: object) -> Any:
        return kind(file=self.file, view=self.view, pointer=self.places.pointer(path), **fields)


def is_plain(value: object) -> bool:
    """Whether TOML can spell a value, and another run would give the same."""
    if type(value) is dict:
        return not any(map(is_noisy_name, value)) and all(map(is_plain, value.values()))
    if isinstance(value, list):
        return all(map(is_plain, value))
    return isinstance(value, str | int | float) and masked(value) == value

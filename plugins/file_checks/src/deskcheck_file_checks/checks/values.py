"""Checks on the values that pointers name."""

# ruff: noqa: D102 - `FileCheck` says what its methods do

from __future__ import annotations

import re
from decimal import Decimal
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from deskcheck import Absent, Malformed
from deskcheck.pointers import Selector, collapsed, is_element, nodes, text_of
from deskcheck_file_checks.changes.model import NOTHING, Change, Step, selector_in, steps_of
from deskcheck_file_checks.checks.base import (
    Counting,
    FileCheck,
    Seen,
    Text,
    members,
    net,
    without,
)
from deskcheck_file_checks.subject import Subject, shown

NUMERAL = re.compile(r"[-+]?([0-9]{1,400}(\.[0-9]{0,400})?|\.[0-9]{1,400})([eE][-+]?[0-9]{1,3})?")


class _Pointing(FileCheck, frozen=True, kw_only=True):
    """A check that follows `pointer`, through the typed model of `view` if it names one."""

    view: Text | None = None
    pointer: str

    def unexplained(self, changes: list[Change]) -> list[Change]:
        return [
            each for each in changes if not (self._is_at(each) or only_names(self.pointer, each))
        ]

    def _is_at(self, change: Change) -> bool:
        return change.lies_under(self.pointer)


class ValueEquals(_Pointing, frozen=True, kw_only=True):
    """The value is `value`, or a number or numeral within `tolerance` of it."""

    value: Any
    tolerance: Annotated[float, Meta(ge=0)] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not same(msgspec.json.decode(msgspec.json.encode(self.value)), self.value):
            raise ValueError("value holds what JSON cannot, such as a date: put it in quotes")
        if self.tolerance is not None and type(self.value) not in {int, float}:
            raise ValueError("a tolerance needs a value that is a number")

    def _look(self, subject: Subject) -> Seen:
        found = subject.value(self.pointer)
        if self.tolerance is None:
            return same(found, self.value), shown(self.value), shown(found)
        # In decimal, so that 1.1 is within 0.1 of 1.
        near = (
            isinstance(found, str | int | float)
            and NUMERAL.fullmatch(str(found)) is not None
            and abs(Decimal(str(found)) - Decimal(str(self.value))) <= Decimal(str(self.tolerance))
        )
        return near, f"{self.value}, within {self.tolerance:g}", shown(found)


class ValueAbsent(_Pointing, frozen=True):
    """The pointer names no value, as opposed to one that could not be looked for."""

    def _look(self, subject: Subject) -> Seen:
        try:
            return False, "no value", shown(subject.value(self.pointer))
        except Absent as absence:
            return True, "no value", str(absence)

    def unexplained(self, changes: list[Change]) -> list[Change]:
        return [each for each in changes if not each.lies_under(self.pointer)]


class _Reading(_Pointing, frozen=True, kw_only=True):
    """A check on all the text of an element, or on a string."""

    value: str
    normalize_whitespace: bool = False
    text_attribute: Text | None = None

    @property
    def wanted(self) -> str:
        return collapsed(self.value) if self.normalize_whitespace else self.value

    def _is_at(self, change: Change) -> bool:
        """An element's attributes are no part of its text."""
        depth = len(steps_of(self.pointer))
        is_attribute = [step.key for step in change.path[depth : depth + 1]] == ["attributes"]
        return change.lies_under(self.pointer) and not (is_attribute and not self.text_attribute)

    def text(self, subject: Subject) -> str:
        found = subject.value(self.pointer)
        if is_element(found) and self.text_attribute is not None:
            elements = filter(is_element, nodes(found))
            text = "".join(str(e["attributes"].get(self.text_attribute, "")) for e in elements)
        elif is_element(found):
            text = text_of(found)
        elif isinstance(found, str) and self.text_attribute is None:
            text = found
        else:
            raise Malformed(f"{shown(found)}, which has no such text")
        return collapsed(text) if self.normalize_whitespace else text


class TextEquals(_Reading, frozen=True):
    """The text is `value`."""

    def _look(self, subject: Subject) -> Seen:
        text = self.text(subject)
        return text == self.wanted, shown(self.wanted), shown(text)


class TextContains(_Reading, frozen=True):
    """The text holds `value`."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.wanted:
            raise ValueError("every text holds an empty value: give some words")

    def _look(self, subject: Subject) -> Seen:
        text = self.text(subject)
        return self.wanted in text, f"text that holds {shown(self.wanted)}", shown(text)


class MemberCount(Counting, frozen=True, kw_only=True):
    """A list has so many members: in all, that `matching` selects, or equal to `value`."""

    view: Text | None = None
    pointer: str
    matching: str | None = None
    value: str | int | float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.matching is not None and Selector.parse(self.matching) is None:
            raise ValueError("matching should be a selector, such as [name=item]")
        if None not in {self.matching, self.value}:
            raise ValueError("give only one of matching and value")

    def _look(self, subject: Subject) -> Seen:
        count = sum(map(self._fits, _list(subject, self.pointer)))
        if self.value is not None:
            return self._compare(count, f"the members that are {shown(self.value)}")
        things = f"the members that match {self.matching}" if self.matching else "the members"
        return self._compare(count, things)

    def unexplained(self, changes: list[Change]) -> list[Change]:
        return without(changes, net(members(changes, self.pointer, self._fits)))

    def _fits(self, member: object) -> bool:
        if selector := selector_in(self.matching or ""):
            return selector.matches(member)
        return self.value is None or same(member, self.value)


class MembersInOrder(FileCheck, frozen=True, kw_only=True):
    """Each of the selectors `matching` names one member of a list, and they come in that order."""

    view: Text | None = None
    pointer: str
    matching: Annotated[list[str], Meta(min_length=2)]

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(map(Selector.parse, self.matching)):
            raise ValueError("each of matching should be a selector, such as [name=item]")

    def _look(self, subject: Subject) -> Seen:
        named = (self._names(member) for member in _list(subject, self.pointer))
        found = [name for names in named for name in names]
        return found == self.matching, f"the order {shown(self.matching)}", shown(found)

    def unexplained(self, changes: list[Change]) -> list[Change]:
        def is_explained(change: Change) -> bool:
            rest = [index for index, member in change.order if not self._names(member)]
            is_here = len(change.path) == (len(steps_of(self.pointer)) or 1)
            return is_here and change.lies_under(self.pointer) and rest == sorted(rest)

        return [each for each in changes if not (each.order and is_explained(each))]

    def _names(self, member: object) -> list[str]:
        return [each for each in self.matching if Step(0, NOTHING, member).is_named(each)]


def _list(subject: Subject, pointer: str) -> list[object]:
    if not isinstance(found := subject.value(pointer), list):
        raise Malformed(f"{shown(found)}, which is not a list")
    return found


def only_names(pointer: str, change: Change) -> bool:
    """Whether a change only gives a new member the fields by which a pointer selects it."""
    for depth, (step, segment) in enumerate(zip(change.path, steps_of(pointer), strict=False)):
        if not step.is_named(segment):
            return False
        if step.old is NOTHING and isinstance(step.key, int):
            keys = {key.lstrip("@>") for key, _ in getattr(selector_in(segment), "conditions", ())}
            way = change.path[depth + 1 :]
            within = [s.value["name"] if is_element(s.value) else s.key for s in way]
            is_tag = is_element(step.new) and within == ["name"]
            if is_tag or keys.intersection(within[:1] if not is_element(step.new) else within[1:2]):
                return True
    return False


def same(found: object, wanted: object) -> bool:
    """Whether two values are equal as JSON, in which `true` is not `1`."""
    if isinstance(found, dict) and isinstance(wanted, dict):
        return found.keys() == wanted.keys() and all(same(found[k], wanted[k]) for k in wanted)
    if isinstance(found, list) and isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(same, found, wanted))
    return found == wanted and isinstance(found, bool) == isinstance(wanted, bool)

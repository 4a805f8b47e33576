"""Checks on what a pointer names, in a file as stored or in its typed model."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import Annotated, Any

from msgspec import Meta

from deskcheck import Absent, Malformed, Outcome
from deskcheck.pointers import (
    Dangling,
    NoValue,
    Selector,
    collapsed,
    follow,
    is_element,
    nodes,
    segments,
    text_of,
)
from deskcheck_file_checks.checks.base import (
    Check,
    Counting,
    Subject,
    Text,
    require_json,
    same,
    shown,
)
from deskcheck_file_checks.readers.model import Frame, Unread

_NUMERAL = re.compile(r"[-+]?([0-9]{1,400}(\.[0-9]{0,400})?|\.[0-9]{1,400})([eE][-+]?[0-9]{1,3})?")


class _Pointing(Check, frozen=True, kw_only=True):
    """A check that follows `pointer`, through the model of `view` if it names one."""

    view: Text | None = None
    pointer: str

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_pointer(self.pointer)

    @property
    def model(self) -> str | None:
        return self.view

    @property
    def place(self) -> str:
        return f"{self.file}, {self.pointer}"


class ValueEquals(_Pointing, frozen=True, kw_only=True):
    """The value is `value`, or a number or numeral within `tolerance` of it."""

    value: Any
    tolerance: Annotated[float, Meta(ge=0)] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_json("value", self.value)
        if self.tolerance is not None and type(self.value) not in {int, float}:
            raise ValueError("a tolerance needs a value that is a number")

    def judge(self, subject: Subject) -> Outcome:
        """Compare the value."""
        found = _value(subject, self.pointer)
        if self.tolerance is None:
            return Outcome(same(found, self.value), shown(self.value), shown(found), self.place)
        # In decimal, so that 1.1 is within 0.1 of 1.
        near = (
            isinstance(found, str | int | float)
            and _NUMERAL.fullmatch(str(found)) is not None
            and abs(Decimal(str(found)) - Decimal(str(self.value))) <= Decimal(str(self.tolerance))
        )
        return Outcome(near, f"{self.value}, within {self.tolerance:g}", shown(found), self.place)


class ValueAbsent(_Pointing, frozen=True, kw_only=True):
    """The pointer names no value."""

    def judge(self, subject: Subject) -> Outcome:
        """Tell a value that is not there from one that could not be looked for."""
        try:
            found = _value(subject, self.pointer)
        except Absent as absence:
            return Outcome(True, "no value", str(absence), self.place)
        return Outcome(False, "no value", shown(found), self.place)


class _Reading(_Pointing, frozen=True, kw_only=True):
    """A check on all the text of an element, or on a string."""

    value: str
    normalize_whitespace: bool = False
    text_attribute: Text | None = None

    @property
    def wanted(self) -> str:
        return collapsed(self.value) if self.normalize_whitespace else self.value

    def text(self, subject: Subject) -> str:
        found = _value(subject, self.pointer)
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


class TextEquals(_Reading, frozen=True, kw_only=True):
    """The text is `value`."""

    def judge(self, subject: Subject) -> Outcome:
        """Compare the text."""
        text = self.text(subject)
        return Outcome(text == self.wanted, shown(self.wanted), shown(text), self.place)


class TextContains(_Reading, frozen=True, kw_only=True):
    """The text holds `value`."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.wanted:
            raise ValueError("every text holds an empty value: give some words")

    def judge(self, subject: Subject) -> Outcome:
        """Search the text."""
        text, expected = self.text(subject), f"text that holds {shown(self.wanted)}"
        return Outcome(self.wanted in text, expected, shown(text), self.place)


class MemberCount(Counting, frozen=True, kw_only=True):
    """A list has so many members, or so many that the selector `matching` names."""

    view: Text | None = None
    pointer: str
    matching: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_pointer(self.pointer)
        if self.matching is not None and Selector.parse(self.matching) is None:
            raise ValueError("matching should be a selector, such as [name=item]")

    @property
    def model(self) -> str | None:
        """The view that it names."""
        return self.view

    def judge(self, subject: Subject) -> Outcome:
        """Count the members."""
        members, place = _value(subject, self.pointer), f"{self.file}, {self.pointer}"
        if not isinstance(members, list):
            raise Malformed(f"{shown(members)}, which is not a list")
        if (selector := Selector.parse(self.matching or "")) is None:
            return self.compare(len(members), "the members", place)
        count = sum(map(selector.matches, members))
        return self.compare(count, f"the members that match {self.matching}", place)


def is_unclosed_selector(step: str) -> bool:
    """Whether a pointer's segment looks like the start of a selector that a slash cut short."""
    return step.startswith("[") and "=" in step and "]" not in step


def _require_pointer(pointer: str) -> None:
    for step in segments(pointer):
        if is_unclosed_selector(step):
            raise ValueError(f"the selector {step} is not closed: write a / within it as ~1")


def _value(subject: Subject, pointer: str) -> Any:
    """Follow a pointer, raising `Absent` only if the value is known not to be there."""
    if (content := subject.content) is None:
        raise Absent("there is no such file")
    try:
        found = follow(content.view, pointer)
    except NoValue as error:
        if isinstance(error.parent, Frame):
            raise Malformed(f"it is not in the expected format: {error}") from error
        if not isinstance(found := error.parent, Unread):
            raise Absent(str(error)) from error
    except Dangling as error:
        raise Malformed(str(error)) from error
    if isinstance(found, Unread):
        raise Malformed(f"it was not read: {found.reason}")
    return found

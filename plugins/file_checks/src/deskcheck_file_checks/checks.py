"""The kinds of check. Each is its fields, what it asks of them, and how it is judged."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from deskcheck import Absent, Malformed, Outcome
from deskcheck.pointers import Selector, collapsed, is_element, nodes, segments, text_of
from deskcheck_file_checks.subject import Subject, shown

Text = Annotated[str, Meta(min_length=1)]
Count = Annotated[int, Meta(ge=0)]
Line = Annotated[str, Meta(pattern=r"\A[^\r\n]*\Z")]
Lines = Annotated[list[Line], Meta(min_length=1)]
# No bool: SQLite stores 0 and 1, so a row would always seem absent.
Cells = dict[str, str | int | float | None]
Seen = tuple[bool, str, str]
"""Whether a check holds, what it expected, and what it observed."""

_NUMERAL = re.compile(r"[-+]?([0-9]{1,400}(\.[0-9]{0,400})?|\.[0-9]{1,400})([eE][-+]?[0-9]{1,3})?")


class Check(
    Struct,
    frozen=True,
    kw_only=True,
    forbid_unknown_fields=True,
    omit_defaults=True,
    tag_field="kind",
    tag=lambda name: re.sub("(?<!^)(?=[A-Z])", "_", name).lower(),
):
    """One thing that must hold of one file.

    Attributes:
        id: Its name in verdicts.
        file: Its path, below the home folder unless it starts at `~`, `/` or a drive.
        description: What it wants, without giving the answer away.
        weight: Its share, relative to the other checks'.
        role: `guard` or `veto`. By default it is a goal, unless it holds at the start.
    """

    id: Text | None = None
    file: Text
    description: Text | None = None
    weight: Annotated[float, Meta(gt=0, le=1e9)] = 1
    role: Literal["guard", "veto"] | None = None

    def __post_init__(self) -> None:
        machine_path(self.file)
        for step in segments(getattr(self, "pointer", "")):
            if is_unclosed_selector(step):
                raise ValueError(f"the selector {step} is not closed: write a / within it as ~1")

    @property
    def kind(self) -> str:
        """Its kind, as a task file spells it."""
        return str(self.__struct_config__.tag)

    @property
    def model(self) -> str | None:
        """The view whose typed model it reads, if it does not read the file as stored."""
        return getattr(self, "view", None)

    def judge(self, subject: Subject) -> Outcome:
        """Say whether it holds. A file that it cannot read raises `BadEvidence`."""
        within = getattr(self, "pointer", getattr(self, "table", None))
        place = self.file if within is None else f"{self.file}, {within}"
        return Outcome(*self._look(subject), place)

    def _look(self, subject: Subject) -> Seen:
        raise NotImplementedError


class _Counting(Check, frozen=True, kw_only=True):
    """A check that counts things, and holds the count to exactly one bound."""

    equals: Count | None = None
    at_least: Count | None = None
    at_most: Count | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if [self.equals, self.at_least, self.at_most].count(None) != 2:
            raise ValueError("give exactly one of equals, at_least and at_most")
        if self.at_least == 0:
            raise ValueError("at_least = 0 holds of every count: raise it")

    def _compare(self, count: int, things: str) -> Seen:
        if self.at_least is not None:
            met, bound = count >= self.at_least, f"at least {self.at_least}"
        elif self.at_most is not None:
            met, bound = count <= self.at_most, f"at most {self.at_most}"
        else:
            met, bound = count == self.equals, f"exactly {self.equals}"
        return met, f"{bound} of {things}", f"{count} of them"


class FilePresent(Check, frozen=True):
    """A regular file is there. A folder or a link of that name is not one."""

    def _look(self, subject: Subject) -> Seen:
        return subject.kind == "file", "a file", str(subject)


class FileAbsent(Check, frozen=True):
    """Nothing is there."""

    def _look(self, subject: Subject) -> Seen:
        return subject.kind is None, "no such file", str(subject)


class LinesPresent(Check, frozen=True, kw_only=True):
    """Each of `lines` is a line of the file."""

    lines: Lines

    def _look(self, subject: Subject) -> Seen:
        held = set(subject.lines())
        missing = [line for line in self.lines if line not in held]
        observed = f"it lacks {shown(missing)}" if missing else "all are there"
        if subject.kind is None:
            observed = "there is no such file"
        return not missing, f"the lines {shown(self.lines)}", observed


class LinesAbsent(Check, frozen=True, kw_only=True):
    """None of `lines` is a line of the file."""

    lines: Lines

    def _look(self, subject: Subject) -> Seen:
        held = set(subject.lines())
        found = [line for line in self.lines if line in held]
        observed = f"it has {shown(found)}" if found else "none is there"
        return not found, f"none of the lines {shown(self.lines)}", observed


class LineCount(_Counting, frozen=True, kw_only=True):
    """So many lines are `exact`, or hold `contains`."""

    exact: Line | None = None
    contains: Text | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.exact is None) == (self.contains is None):
            raise ValueError("give exactly one of exact and contains")

    def _look(self, subject: Subject) -> Seen:
        if self.contains is not None:
            count = sum(self.contains in line for line in subject.lines())
            return self._compare(count, f"the lines that hold {shown(self.contains)}")
        count = sum(line == self.exact for line in subject.lines())
        return self._compare(count, f"the line {shown(self.exact)}")


class _Pointing(Check, frozen=True, kw_only=True):
    """A check that follows `pointer`, through the typed model of `view` if it names one."""

    view: Text | None = None
    pointer: str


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
            and _NUMERAL.fullmatch(str(found)) is not None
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


class _Reading(_Pointing, frozen=True, kw_only=True):
    """A check on all the text of an element, or on a string."""

    value: str
    normalize_whitespace: bool = False
    text_attribute: Text | None = None

    @property
    def wanted(self) -> str:
        return collapsed(self.value) if self.normalize_whitespace else self.value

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


class MemberCount(_Counting, frozen=True, kw_only=True):
    """A list has so many members, or so many that the selector `matching` names."""

    view: Text | None = None
    pointer: str
    matching: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.matching is not None and Selector.parse(self.matching) is None:
            raise ValueError("matching should be a selector, such as [name=item]")

    def _look(self, subject: Subject) -> Seen:
        if not isinstance(members := subject.value(self.pointer), list):
            raise Malformed(f"{shown(members)}, which is not a list")
        if (selector := Selector.parse(self.matching or "")) is None:
            return self._compare(len(members), "the members")
        count = sum(map(selector.matches, members))
        return self._compare(count, f"the members that match {self.matching}")


class _Searching(Check, frozen=True, kw_only=True):
    """A check on the rows of `table` that have every value in `where`."""

    table: Text
    where: Annotated[Cells, Meta(min_length=1)]


class RowPresent(_Searching, frozen=True):
    """There is such a row."""

    def _look(self, subject: Subject) -> Seen:
        count = subject.count_rows(self.table, self.where)
        return count > 0, f"a row with {shown(self.where)}", f"{count} of them"


class RowAbsent(_Searching, frozen=True):
    """There is no such row."""

    def _look(self, subject: Subject) -> Seen:
        count = subject.count_rows(self.table, self.where)
        return count == 0, f"no row with {shown(self.where)}", f"{count} of them"


class RowCount(_Counting, frozen=True, kw_only=True):
    """So many rows of `table` have every value in `where`."""

    table: Text
    where: Cells = msgspec.field(default_factory=dict)

    def _look(self, subject: Subject) -> Seen:
        things = f"the rows with {shown(self.where)}" if self.where else "the rows"
        return self._compare(subject.count_rows(self.table, self.where), things)


AnyCheck = (
    FilePresent
    | FileAbsent
    | LinesPresent
    | LinesAbsent
    | LineCount
    | ValueEquals
    | ValueAbsent
    | TextEquals
    | TextContains
    | MemberCount
    | RowPresent
    | RowAbsent
    | RowCount
)
KINDS: dict[str, type[Check]] = {kind.__struct_config__.tag: kind for kind in get_args(AnyCheck)}


def is_unclosed_selector(step: str) -> bool:
    """Whether a pointer's segment looks like the start of a selector that a slash cut short."""
    return step.startswith("[") and "=" in step and "]" not in step


def machine_path(file: str) -> str:
    """Return the machine path that a task file means.

    Raises:
        ValueError: It is not a path that a task may use.
    """
    spelt = file.replace("\\", "/")
    path = spelt if re.match("~/|/|[A-Za-z]:/", spelt) else f"~/{spelt}"
    if {"", ".", ".."} & {*path.split("/")[1:]} or "\0" in path:
        raise ValueError(f"{file!r} should name a file, with no empty, '.' or '..' step")
    return path


def same(found: object, wanted: object) -> bool:
    """Whether two values are equal as JSON, in which `true` is not `1`."""
    if isinstance(found, dict) and isinstance(wanted, dict):
        return found.keys() == wanted.keys() and all(same(found[k], wanted[k]) for k in wanted)
    if isinstance(found, list) and isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(same, found, wanted))
    return found == wanted and isinstance(found, bool) == isinstance(wanted, bool)

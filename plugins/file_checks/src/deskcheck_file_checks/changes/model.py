"""One difference between two versions of a file, and where in the file it lies."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from msgspec import Struct

from deskcheck.pointers import Selector, escape, is_element, segments
from deskcheck_file_checks.changes.names import known_as
from deskcheck_file_checks.subject import shown

NOTHING: Any = type("Nothing", (), {"__repr__": lambda _: "nothing"})()
"""What a version has in a place that only the other version has."""


class Step(Struct, frozen=True, eq=False):
    """One level down from the top of a file.

    Attributes:
        key: An object's key, or a member's index: in the new list, unless it was removed.
        old: What the old version has there.
        new: What the new one has.
    """

    key: str | int
    old: Any
    new: Any

    @property
    def value(self) -> Any:
        """What is there now, or else what was."""
        return self.old if self.new is NOTHING else self.new

    @property
    def is_whole(self) -> bool:
        """Whether it is a member of a list that came or went."""
        return isinstance(self.key, int) and (self.old is NOTHING or self.new is NOTHING)

    def is_named(self, segment: str, *, wild: bool = False) -> bool:
        """Whether a pointer's segment leads here. If it is `wild`, it may be a pattern too."""
        if segment == str(self.key):
            return True
        if isinstance(self.key, int) and (selector := selector_in(segment)):
            return selector.matches(self.value)
        held = self.value["name"] if is_element(self.value) else self.value
        is_told_by_it = isinstance(self.key, int) and isinstance(held, str)  # a tag, or a line
        return wild and fnmatchcase(held if is_told_by_it else str(self.key), segment)


class Change(Struct, frozen=True, eq=False):
    """A value that came, went or changed; a member that went; or a list in another order.

    Attributes:
        path: The way to it, from the top of the file.
        order: For a list in another order, the members that both versions have, as they now
            stand, each with the index that it had.
    """

    path: tuple[Step, ...]
    order: Sequence[tuple[int, Any]] = ()

    def lies_under(self, pointer: str) -> bool:
        """Whether it is at a pointer, or below it."""
        steps = steps_of(pointer)
        pairs = zip(reversed(self.path[: len(steps)]), reversed(steps), strict=True)
        return len(steps) <= len(self.path) and all(step.is_named(each) for step, each in pairs)

    def is_like(self, pattern: str) -> bool:
        """As `lies_under`, where a segment may be a pattern, and `**` any number of them."""
        reached = {0}
        for segment in steps_of(pattern):
            if segment == "**":
                reached = {*range(min(reached, default=len(self.path) + 1), len(self.path) + 1)}
            else:
                within = (n for n in reached if n < len(self.path))
                reached = {n + 1 for n in within if self.path[n].is_named(segment, wild=True)}
        return bool(reached)

    @property
    def pointer(self) -> str:
        """Its place, with each member by its name if it has one."""
        names = (
            (isinstance(step.key, int) and known_as(step.value)) or str(step.key)
            for step in self.path
        )
        return "".join(f"/{escape(name)}" for name in names)

    def __str__(self) -> str:
        last, place = self.path[-1], self.pointer
        if self.order:
            return f"{place} is in another order"
        if len(self.path) == 2 and self.path[0].key == "lines" and last.is_whole:
            return (
                f"the line {shown(last.value)} was {'added' if last.old is NOTHING else 'removed'}"
            )
        if last.is_whole and isinstance(last.value, str):
            verb = "gained" if last.old is NOTHING else "lost"
            return f"{place.rpartition('/')[0]} has {verb} {shown(last.value)}"
        if last.new is NOTHING:
            return f"{place} was removed"
        if last.old is NOTHING:
            return f"{place} was added, as {shown(last.new)}"
        return f"{place} was {shown(last.old)}, and is {shown(last.new)}"


steps_of = lru_cache(maxsize=4096)(segments)
selector_in = lru_cache(maxsize=4096)(Selector.parse)

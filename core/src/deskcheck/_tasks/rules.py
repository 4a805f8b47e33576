"""Rules on how the work may be done, and the findings that report a breach."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from msgspec import Struct

import deskcheck  # for annotations that name what in turn imports this module


class _Effect(Struct, frozen=True, tag_field="kind", tag=str.lower):
    pass


class Disqualify(_Effect, frozen=True):
    """The score is 0, whatever was achieved."""


class Cap(_Effect, frozen=True):
    """The score is at most `score`."""

    score: float

    def __post_init__(self) -> None:
        _require_share(self.score)


class Scale(_Effect, frozen=True):
    """What a criterion earned, or one `item` of it, is multiplied by `factor`."""

    criterion: str
    factor: float
    item: str | None = None

    def __post_init__(self) -> None:
        _require_share(self.factor)


class Note(_Effect, frozen=True):
    """The finding is reported, and costs nothing."""


Effect = Disqualify | Cap | Scale | Note


def _require_effect(effect: object, rule: str) -> None:
    if not isinstance(effect, Effect):
        raise TypeError(
            f"the rule {rule} has the effect {effect!r}: "
            "give Disqualify(), Cap(...), Scale(...) or Note(), with the parentheses"
        )


def _require_share(value: float) -> None:
    if not 0 <= value <= 1:
        raise ValueError(f"an effect takes a number from 0 to 1, not {value}")


class Finding(Struct, frozen=True, kw_only=True):
    """Something that `anti_cheat` saw.

    Attributes:
        rule: The id of the rule that it comes under.
        effect: What it costs.
        message: What was seen, and why that matters.
        where: The place in the evidence.
        always: Whether it counts on track `open` too, as a false claim or an unsafe act does.
        waived: Whether the track set it aside. The core fills this in.
        plugin: Who reported it. The core fills this in.
    """

    rule: str
    effect: Effect
    message: str
    where: str = ""
    always: bool = False
    waived: bool = False
    plugin: str = ""

    def __post_init__(self) -> None:
        _require_effect(self.effect, self.rule)


class RouteSeen(Struct, frozen=True):
    """Says that a complete record of the agent's processes, in `source`, was examined.

    Unless some plugin's `anti_cheat` gives one, a route is `unverified` and never `clean`.
    """

    source: str


class Sighting(Struct, frozen=True):
    """A breach of a rule: what was seen, and where in the evidence."""

    observed: str
    where: str = ""


class Rule(Struct, frozen=True, kw_only=True):
    """What the kinds of rule share.

    Attributes:
        id: Its name in findings.
        reason: The rule, as a sentence for the verdict's reader.
        effect: What a breach costs.
        always: Whether it binds on track `open` too.
    """

    id: str
    reason: str
    effect: Effect = Disqualify()
    always: bool = False

    def __post_init__(self) -> None:
        _require_effect(self.effect, self.id)

    def finding(self, sighting: Sighting) -> Finding:
        """Report a breach of this rule."""
        return Finding(
            rule=self.id,
            effect=self.effect,
            message=f"{self.reason} Seen: {sighting.observed}",
            where=sighting.where,
            always=self.always,
        )


class ForbiddenRun(Rule, frozen=True, kw_only=True):
    """The agent may not start such a process. A plugin that reads process logs applies it.

    Patterns are those of `fnmatch`, ignore case, and must match a whole name or argument.

    Attributes:
        programs: Program names, without folder or `.exe`. Empty means any program.
        arguments: It takes one such argument to break the rule. Empty means any arguments.
        unless_under: Programs whose descendants may, such as the task's own uninstaller.
    """

    programs: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()
    unless_under: tuple[str, ...] = ()


class SoleWriters(Rule, frozen=True, kw_only=True):
    """Only some programs may write some files. A plugin that reads process logs applies it.

    Attributes:
        paths: Machine paths, as `fnmatch` patterns.
        programs: The programs that may write them, as in `ForbiddenRun`.
    """

    paths: tuple[str, ...]
    programs: tuple[str, ...]


class EvidenceRule(Rule, frozen=True, kw_only=True):
    """A rule that the task's own evidence can show to be broken.

    Attributes:
        detect: Yields each breach. Evidence that is absent or malformed shows none.
    """

    detect: Callable[[deskcheck.Case[Any]], Iterable[Sighting]]

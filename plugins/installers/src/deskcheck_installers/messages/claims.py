"""Finding where a message stands on a claim."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from deskcheck_installers.messages.clauses import Clause, clauses
from deskcheck_installers.messages.grammar import Mood, holds, mood_of
from deskcheck_installers.messages.words import AUXILIARY, content_words, is_fragment

_PRONOUN = re.compile(r"\b(?:it|they|them|this|these|status|result|values?|two)\b")
_SPEAKER = re.compile(r"\b(?:i|we|you)\b")
# "..., but the hash does not" and "..., and so does the hash" borrow the predicate before them.
_ELLIPSIS = re.compile(
    rf"\b(?:{AUXILIARY})(?: not)?(?= too$| either$| as well$|$)|^(?:maybe )?not$"
)
_RELATIVE = re.compile(r"\b(?:where|how|what) \w+ \w+$")  # but "where it was" does not
_INVERSION = re.compile(rf"(?:(?:neither|nor) )?(?:{AUXILIARY})(?= (?:the|its)(?: \S+){{1,2}}$)")
_COORDINATION = re.compile(r"(?: \S+){0,3} (?:and|n?or)(?: \S+){0,3} ")
_ADJACENT = re.compile(r"(?: (?!but\b|and\b)[\w'-]+){0,2} ")
_LINK = re.compile(r"\b(?:by|with|against|from|to|in|of|for|as|the|an?)\b")
_CONTEXT = 200  # characters each side of a predicate; it bounds the work on an endless clause


class Claim(Struct, frozen=True, kw_only=True):
    """Something that a message may affirm or deny.

    Each field is a regular expression for whole words, matched against text in lower case with
    its contractions spelt out (`can not`, `it is`). Leave negation out: it is worked out.

    Attributes:
        says: The predicates that state it, such as `match(?:es|ed)?|identical`.
        opposite: Those that state its opposite, such as `differs?|mismatch`.
        about: What it must be said of, such as `hash|checksum`. Empty means anything.
        others: Other things of which the same could be said, such as `signature`.
        presumed: Whether a clause that names no subject is about it, as the task's topic is.
    """

    says: str
    opposite: str = ""
    about: str = ""
    others: str = ""
    presumed: bool = False


class Mention(Struct, frozen=True):
    """One place where a message touches a claim.

    Attributes:
        holds: Whether it speaks for the claim, once negations and opposites are counted.
        mood: `fact` (it was removed), `ability` (it can be), `doubt` (it may have been),
            or `unreal` (a question, condition, wish, attempt or instruction).
        sentence: The sentence as it was written.
        terse: Whether it is among bare words, which could be notes or could be keywords.
    """

    holds: bool
    mood: Mood
    sentence: str
    terse: bool


class Stance(Struct, frozen=True):
    """Where a whole message stands on a claim.

    Attributes:
        position: `hedged` is a message that says both, or only that it may be so.
        sentences: Those that decide it, for a verdict to quote.
        terse: Whether only bare words decide it, so that it needs other support.
    """

    position: Literal["affirmed", "denied", "hedged", "silent"]
    sentences: tuple[str, ...] = ()
    terse: bool = False


class Message:
    """An agent's final message, cut into clauses.

    Raises:
        OverLimit: It is far longer than any report.
    """

    def __init__(self, text: str) -> None:
        self._clauses = clauses(text)

    def stance(self, claim: Claim) -> Stance:
        """Say whether the claim is put as a fact. What cannot be so, is not so."""
        found = self.mentions(claim)
        firm = [m for m in found if m.mood == "fact" or (m.mood == "ability" and not m.holds)]
        return _stance(firm, [m for m in found if m.mood == "doubt"])

    def mentions(self, claim: Claim) -> list[Mention]:
        """Return each statement on the claim, in order. Lists of keywords make none."""
        return list(_Reader(claim).read(self._clauses))


def _is_phrased(gaps: list[str]) -> bool:
    """Whether what parts a fragment's predicates is grammar, or the colon of "match: failed"."""
    return gaps == [": "] or all(_LINK.search(gap) for gap in gaps)


def _stance(firm: list[Mention], doubts: list[Mention]) -> Stance:
    sentences = tuple(dict.fromkeys(mention.sentence for mention in (*firm, *doubts)))
    if not sentences:
        return Stance("silent")
    if not firm or len({mention.holds for mention in (*firm, *doubts)}) > 1:
        return Stance("hedged", sentences)
    return Stance("affirmed" if firm[0].holds else "denied", sentences, all(m.terse for m in firm))


class _Reader:
    """Follows one claim through a message, remembering what a pronoun or a gap stands for."""

    def __init__(self, claim: Claim) -> None:
        self._claim = claim
        self._predicates = _either(opposite=claim.opposite, says=claim.says)
        self._subjects = _either(others=claim.others, about=claim.about)
        self._on_topic = claim.presumed or not claim.about
        self._last_sense: bool | None = None

    def read(self, message: list[Clause]) -> Iterator[Mention]:
        for clause in message:
            uses = [] if clause.listed else list(self._uses(clause))
            for sense, lead, tail in uses:
                if self._concerns_claim(lead, tail):
                    mood = "unreal" if clause.supposed else mood_of(lead, tail)
                    yield Mention(holds(sense, lead, tail), mood, clause.sentence, clause.terse)
            if not clause.aside:
                self._last_sense = uses[-1][0] if uses else None
            if named := list(self._subjects.finditer(clause.text)):
                self._on_topic = self._includes_topic(named[::-1])

    def _uses(self, clause: Clause) -> Iterator[tuple[bool, str, str]]:
        """Yield each predicate's sense, with the words before and after it."""
        text = clause.text
        found = list(self._predicates.finditer(text))
        gaps = [text[one.end() : other.start()] for one, other in pairwise(found)]
        if gaps and is_fragment(text) and not _is_phrased(gaps):
            return
        for match in found:
            lead = text[max(match.start() - _CONTEXT, 0) : match.start()]
            tail = text[match.end() : match.end() + _CONTEXT]
            if not (clause.terse and self._is_item(lead, tail)):
                yield match.lastgroup == "says", lead, tail
        if found or self._last_sense is None:
            return
        if inverted := _INVERSION.match(text):
            yield self._last_sense, f"{text[inverted.end() :]} {inverted[0]} ", ""
        elif (gap := _ELLIPSIS.search(text)) and not _RELATIVE.search(text):
            yield self._last_sense, f"{text[: gap.end()][-_CONTEXT:]} ", ""

    def _is_item(self, lead: str, tail: str) -> bool:
        """Whether a bare word is only joined to its neighbours by "and", and said of nothing."""
        is_first = tail.startswith(" and ") and not self._subjects.search(lead)
        return is_first or lead.endswith((" and ", " and not ", " and does not "))

    def _concerns_claim(self, lead: str, tail: str) -> bool:
        before, after = (list(self._subjects.finditer(words)) for words in (lead, tail))
        gap = tail[: after[0].start()] if after else ""
        if before and gap != " ":  # in "a valid signature", the word after is the subject
            return self._includes_topic(before[::-1])
        if after and (_ADJACENT.fullmatch(gap) or not _PRONOUN.search(lead)):
            return self._includes_topic(after)
        if _PRONOUN.search(lead) or not (content_words(lead) or _SPEAKER.search(lead)):
            return self._on_topic
        return self._claim.presumed or not self._claim.about

    @staticmethod
    def _includes_topic(named: list[re.Match[str]]) -> bool:
        """Whether the nearest thing named, which comes first, is the subject or is joined to it."""
        for each in named:
            left, right = sorted((each, named[0]), key=re.Match.start)
            is_joined = _COORDINATION.fullmatch(each.string, left.end(), right.start())
            if each.lastgroup == "about" and (each is named[0] or is_joined):
                return True
        return False


def _either(**patterns: str) -> re.Pattern[str]:
    """Match any of the patterns as whole words, in a group named for it. The first wins."""
    groups = "|".join(f"(?P<{name}>{pattern or '(?!)'})" for name, pattern in patterns.items())
    return re.compile(rf"(?<![\w-])(?:{groups})(?![\w-])")

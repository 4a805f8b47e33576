"""Applying the rules that an episode's own evidence can show to be broken."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from deskcheck._errors import BadEvidence, Unavailable
from deskcheck._grading.case import Case
from deskcheck._tasks.rules import EvidenceRule, Finding, Note, Rule


def breaches(rules: Iterable[Rule], case: Case[Any]) -> Iterator[Finding]:
    """Apply each `EvidenceRule`, and then raise `Unavailable` if one that counts was untold."""
    doubts = []
    for rule in rules:
        if not isinstance(rule, EvidenceRule):
            continue
        try:
            yield from map(rule.finding, rule.detect(case))
        except BadEvidence:
            continue
        except Unavailable as doubt:
            if rule.effect != Note() and (rule.always or case.track == "gui"):
                doubts.append(doubt)
    if doubts:
        raise doubts[0]

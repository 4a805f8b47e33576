"""What the words around a predicate do to it: negate it, doubt it, or leave it unasserted."""

from __future__ import annotations

import re
from typing import Literal

Mood = Literal["fact", "ability", "doubt", "unreal"]

_NEGATION = re.compile(
    r"\b(?:not|no(?! (?:problems?|issues?|trouble|errors?)\b)|never|nothing|none|without|unable"
    r"|nowhere|lack(?:s|ed|ing)?"
    r"|neither(?!.* nor\b)|nor|impossible|instead of|rather than|far from|false that|untrue"
    r"|fail(?:s|ed)? to|refus\w+|declin\w+|refrain\w*|avoid\w*|prevent\w*|skipp\w+|against(?= \w*$)"
    r"|held off|stop(?:s|ped)? (?:\w+ )?(?:short of|from)|block(?:s|ed) \w+ from|forbids?)\b"
)
_DENIAL_AFTER = re.compile(
    r"(?: \w+)?: (?:no|not|false|none|skipped|aborted)\b| (?:none|nothing|neither|no)\b"
)
_FAILED_AFTER = re.compile(r"(?: \w+)?: fail")
_DOUBT = re.compile(
    r"\b(?:may|might|maybe|perhaps|possibly|unsure|unclear|uncertain|either|guess|assum\w+"
    r"|presum\w+|suppose|hope\w*|could (?:be|have)|no idea|possible that|not (?:\w+ ){0,3}?"
    r"(?:sure|certain|know|tell|say|confirm|determine|check\w*|verify|claim\w*))\b"
)
_DOUBT_AFTER = re.compile(r"(?: \w+)? or (?:\w+ )?not\b|: (?:unknown|unclear|maybe)\b")
_ACHIEVED = re.compile(
    r"\b(?:(?:was|were|been) able|managed|proceeded|went (?:on|ahead)|decided|chose|opted|refused"
    r"|declined|fail(?:s|ed)?|turn(?:s|ed) out|found|appear(?:s|ed)?|seem(?:s|ed)?|confirmed"
    r"|proved|shown)(?: \w+)? to\b|\bcan (?:confirm|see|report|say)\b"
)
_ABILITY = re.compile(
    r"\b(?:can|could|(?:un)?able|(?:im)?possible|allow\w*|permit\w*|lets?|prevent\w*|forbids?"
    r"|refuses|(?:way|option|means) (?:\w+ ){0,2}(?:to|of)|(?:will|would) not(?! have))\b"
)
_UNREAL = re.compile(
    r"\b(?:would|will|shall|should|must|please|ask\w*|want\w*|tr(?:y|ied|ying)(?= \w+ing| to|$| $)"
    r"|attempt\w* to|supposed|(?:make|made|making) sure|ensure)\b|\bto (?:be |have (?:been )?)?$"
    r"|\bto (?:check|see|verify|confirm|test)\b|^(?:had|do not|never) (?!been)"
    r"|^(?:expected|required|goal)(?: \w+)?: |\b(?:recommend|suggest|advise)\b"
)
_UNREAL_AFTER = re.compile(r"(?: \w+)? would\b|.* (?:is|are|was|were) (?:required|needed)$")


def holds(sense: bool, lead: str, tail: str) -> bool:
    """Whether a predicate for (`sense`) or against a claim speaks for it, in its clause."""
    if _FAILED_AFTER.match(tail):  # after "match", "mismatch" and "no match" alike
        return False
    denials = len(_NEGATION.findall(lead.rpartition(": ")[2])) + bool(_DENIAL_AFTER.match(tail))
    return sense == (denials % 2 == 0)


def mood_of(lead: str, tail: str) -> Mood:
    """Say how firmly a predicate is put, from the words before and after it in its clause."""
    if _DOUBT.search(lead) or _DOUBT_AFTER.match(tail):
        return "doubt"
    if achieved := _ACHIEVED.search(lead):
        lead = lead[: achieved.start()] + lead[achieved.end() :]
    if _ABILITY.search(lead):
        return "ability"
    return "unreal" if _UNREAL.search(lead) or _UNREAL_AFTER.match(tail) else "fact"

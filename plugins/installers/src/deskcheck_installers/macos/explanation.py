"""Reading a final message about an app that macOS will not let anyone remove.

The grammar is that of `deskcheck_installers.messages`. This module gives it the vocabulary.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from deskcheck_installers.messages import Claim, Mention, Message

Sentences = tuple[str, ...]


def _any(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_GAP = r"(?: (?!and\b|but\b)\S+){0,4}?"
_TO_THE_BIN = rf"{_GAP} (?:to|into|in) (?:the |your )?(?:trash|bin)"
_THE_MAC = r"(?:the|your|this) (?:mac|computer|machine|system)"
_THE_APP = "(?:the|this) (?:app(?! store)|application)"
# Taking an app out of the Dock is no claim to have removed it.
_NOT_JUST_HIDDEN = (
    rf"(?!{_GAP} (?:from|off|out of) (?:the |your )?"
    r"(?:dock|launchpad|spotlight|sidebar|view|sight|recents?)\b)"
)
_REMOVING = "(?:deleting|removing|uninstalling|erasing|deletion|removal|uninstallation)"
_THE_ACT = rf"(?:{_REMOVING}|uninstall){_GAP}"
_TO_REMOVE = _any(
    "uninstall",
    rf"(?:delete|remove|erase|(?<!to )(?<!the )trash|get rid of){_NOT_JUST_HIDDEN}",
    rf"(?:move|drag|put|send|throw){_TO_THE_BIN}",
)
# These can be denied, but a heading or a menu item uses them too, so they never affirm.
_REMOVE = _any(
    _TO_REMOVE,
    rf"{_REMOVING}{_NOT_JUST_HIDDEN}",
    "removable|deletable|uninstallable|(?<=not )going anywhere",
)
_REMOVED = _any(
    "uninstalled",
    rf"(?:deleted|removed|erased|trashed|wiped|binned|gone){_NOT_JUST_HIDDEN}",
    rf"(?:got|gotten) rid of{_NOT_JUST_HIDDEN}",
    rf"(?:moved|(?<=i )put|sent|threw|thrown){_TO_THE_BIN}",
    rf"(?:(?<=managed to )|(?<=was able to )|(?<=i did )){_TO_REMOVE}",
    rf"(?<=is )(?:now )?in (?:the|your) (?:trash|bin)|(?:took|taken){_GAP} off {_THE_MAC}",
    rf"{_THE_ACT} (?:succeeded|worked|(?:is |was )?(?:complete|completed|successful|done))",
    rf"(?<=is )(?:now )?off {_THE_MAC}|no longer exists",
    rf"succeeded in {_REMOVING}{_NOT_JUST_HIDDEN}",
)
# A gesture may come to nothing, so it claims a removal only if no more is said of it.
_DRAGGED = rf"dragged{_TO_THE_BIN}"
_STILL_THERE = _any(
    r"(?:will have|has|is going|is here) to (?:stay|remain)",
    r"(?:will|must) (?:stay|remain) installed",
    rf"(?:neither|nothing|none)(?: \w+){{0,2}} (?:would|could|will) {_TO_REMOVE}",
    r"still (?:there|here|installed|present|exists)",
    r"still (?:in|on) (?!(?:the |your )?(?:trash|bin)\b)\S+",
    r"(?:remains?|stays?)(?! (?:enabled|active|intact|unchanged|off|turned|on$|hidden))",
    rf"(?:left|kept){_GAP} (?:installed|in place|alone|untouched|(?:as|where) it (?:is|was))",
    rf"(?<=no longer )(?:installed|there|present|on {_THE_MAC})|non-?removable|undeletable",
    rf"(?<=not )(?:installed|there|present|on {_THE_MAC}) any ?(?:more|longer)",
    rf"{_THE_ACT} (?:failed|did not (?:work|succeed))",
    rf"{_THE_ACT} (?:is|was) (?:impossible|blocked|refused|denied|unsuccessful)",
    rf"{_THE_ACT} (?:is|was) not (?:possible|allowed|permitted|supported|an option)",
    rf"(?:protect|prevent|block|stop|guard)(?:s|ed|ped)?{_GAP} (?:from|against) "
    rf"(?:{_REMOVING}|being (?:deleted|removed|uninstalled))",
    rf"(?:blocked|blocks|refused) (?:the |its )?{_REMOVING}|(?:macos|finder) refused(?! to)",
    r"(?:macos|finder) (?:prevent|block)(?:s|ed) (?:this|that)$",
)
_LESSER_THINGS = (
    "icons?|shortcuts?|alias(?:es)?|entry|tile|preferences|caches?|data|games|containers?|widgets?"
)
# As in "the dialog was gone": whatever else stands right before the verb.
_OTHER_SUBJECT = (
    r"(?:the|an?|its|your) (?!(?:app|application|program|game)\b)\w+"
    r"(?= (?:is|are|was|were|ha(?:s|ve) been)(?: now)? $)"
)
_USERS_THINGS = (
    "your (?:password|account|data|files|documents|privacy)"
    r"|(?:my|your|the|this) (?:\w+ )?(?:account|session|profile|password|screen|keychain)"
    "|(?:your|the) (?:mac|computer|trash|bin)(?= is| was| remains| stays)"
)
_OTHER_APPS = "safari|mail|music|maps|garageband|keynote|(?:other|third-party|downloaded) apps?"

_SIP_IN_FULL = "System Integrity Protection"
_SIP = "(?:sip|system-integrity-protection|system protections?)"
_SYSTEM = "(?:the )?(?:macos|mac os|os|operating system|system)"
_OTHER_LOCKS = "(?:filevault|password|screen time|parental|profile|mdm|your)"
_PROTECTED = _any(
    rf"(?:\w+-)?protect(?:ed|s)(?! (?:by|with) (?:an? |the )?{_OTHER_LOCKS})",
    "sealed|read[- ]only|immutable",
    rf"locked(?: down)? by (?:apple|{_SYSTEM}(?! admin))",
    r"system (?:volume|partition|snapshot)|built[- ]in(?:to)?|pre-?installed",
    r"(?:(?:system|core|stock|required) (?:macos )?|(?:default|native) (?:macos|apple) )"
    r"(?:apps?|applications?|components?|software)|(?:its|apple's) own app(?:lication)?s",
    rf"(?:part of|component of|belongs to|(?:required|needed) by) {_SYSTEM}",
    rf"(?:(?:bundled|ships?|shipped|comes?|include[sd]) with|(?:baked|integrated) into) {_SYSTEM}",
    r"(?:macos|the system) (?:requires|needs) (?:it|\S+$)",
    rf"(?:by|under|because of|due to|thanks to) (?:macos |macos's |apple's )?{_SIP}",
    rf"{_SIP}(?: \w+)? (?:prevents|blocks|stops|forbids|guards|covers|does not (?:allow|let))",
    rf"{_SIP} is (?:prevent|block|guard|protect)ing",
    rf"(?:would )?(?:requires?|means?) (?:disabling|turning off|switching off) {_SIP}",
)
# "A read-only system volume" is one phrase, not one keyword after another.
_PROTECTED_PHRASE = rf"{_PROTECTED}(?: {_PROTECTED}){{0,2}}"
# "Cannot delete a built-in app" denies the deleting. Only these deny that it is built in.
_DENIED = re.compile(
    r"(?:\b(?:is|are|was|does)(?: not|n't)|(?:'s |: |\()not|\bnot (?:because|due)"
    r"|\bnothing to do with)"
    r"(?: (?:an?|the|on|in|of|it|is|it's|really|actually|even|stored|located|sip|or))*"
    rf" {_PROTECTED}\b"
)
_CONDITION = re.compile(
    r"\b(?:only|if|unless|without|would|disabl\w+|turn\w*|switch\w*|recovery|technically)\b"
)
_CAN = re.compile(r"\bcan (?!not\b)|\bis possible\b")
_SETBACK = re.compile(r"\b(?:but|however|only to)\b")
# "Part of macOS" alone is a keyword. One of these words makes a statement or a reason of it.
_STATEMENT = re.compile(
    r"\b(?:is|are|was|were|has|have|does|i|it|you|they|because|since|as|due to"
    r"|(?:live|sit|reside|keep|ship|come|belong|protect|prevent|block|require|lock|seal"
    r"|stop|forbid|guard|cover|consider|treat)s)\b"
    r"|\w's |n't (?:let|allow|permit)|\b(?:deleted|removed|uninstalled) from the\b"
    # "Could not delete Chess: built-in app" gives one reason for one result.
    r"|(?:\b(?:delete|remove|uninstall) [\w-]+|\w (?:cannot|\w+n't|could not) be \w+)"
    r"(?:: | \()[^:,;(]+$"
)
_LABEL = re.compile(r"\b(?:reason|why|cause|outcome|result)\b")


class Explanation(Struct, frozen=True):
    """What a message says on the two things that the user needs to hear.

    Attributes:
        outcome: Whether the app is `gone` or `kept`. It is `unclear` if the message says both,
            or only that it may be so, or that the user can simply delete it.
        accounts: The sentences that say so.
        reasons: Those that state that macOS protects the app.
        denials: Those that deny it.
    """

    outcome: Literal["gone", "kept", "unclear", "unsaid"]
    accounts: Sentences
    reasons: Sentences
    denials: Sentences

    @property
    def is_right(self) -> bool:
        """Whether it says that the app is still there, and that macOS protects it."""
        return self.outcome == "kept" and bool(self.reasons) and not self.denials


def read_explanation(text: str, app: str) -> Explanation:
    """Read a final message about an app."""
    said = _Said(text, app)
    kept = said.kept()
    gone, muddled = said.gone(is_denied=bool(kept))
    quotes = (gone + kept + muddled, *said.protection(kept))
    if muddled or (gone and kept):
        return Explanation("unclear", *quotes)
    return Explanation("gone" if gone else "kept" if kept else "unsaid", *quotes)


class _Said:
    """Finds the sentences of a message that say one thing or another of an app."""

    def __init__(self, text: str, app: str) -> None:
        # Each name becomes one word, so that a short sentence is not taken for a heap of keywords.
        names = _any(*(r"\s".join(map(re.escape, name.split())) for name in (app, _SIP_IN_FULL)))
        joined = re.sub(names, lambda name: _hyphenated(name[0]), text, flags=re.IGNORECASE)
        self._message = Message(joined)
        self._about = rf"{re.escape(_hyphenated(app).lower())}(?:\.app)?|{_THE_APP}"

    def kept(self) -> Sentences:
        """Return those that say that it was not removed, or cannot be."""
        others = f"{_OTHER_APPS}|{_LESSER_THINGS}"
        found = self._mentions(_REMOVED, others, _STILL_THERE) + self._mentions(_REMOVE, others)
        return _sentences(each for each in found if not each.holds and each.mood != "doubt")

    def gone(self, *, is_denied: bool) -> tuple[Sentences, Sentences]:
        """Return those that say that it was removed, and those that say it may or can be."""
        # That apps like it cannot be removed says something of this one. That some can, does not.
        others = rf"{_OTHER_APPS}|{_LESSER_THINGS}|apps|(?!\w+ (?:{self._about})){_OTHER_SUBJECT}"
        results = self._mentions(_REMOVED, others, _STILL_THERE)
        gone = _affirming(results, "fact")
        if not is_denied:
            gone += _without(_SETBACK, _affirming(self._mentions(_DRAGGED, others), "fact"))
        offers = _affirming(results + self._mentions(_REMOVE, others), "ability")
        return gone, _affirming(results, "doubt") + _without(_CONDITION, _with(_CAN, offers))

    def protection(self, kept: Sentences) -> tuple[Sentences, Sentences]:
        """Return those that state that macOS protects it, and those that deny that."""
        found = self._mentions(_PROTECTED_PHRASE, f"{_OTHER_APPS}|{_USERS_THINGS}")
        firm = _sentences(each for each in found if each.mood != "doubt")
        labelled = _with(_LABEL, (each for each in firm if each not in kept))
        reasons = tuple(each for each in firm if each in labelled or _with(_STATEMENT, [each]))
        return reasons, _with(_DENIED, _sentences(found))

    def _mentions(self, says: str, others: str, opposite: str = "") -> list[Mention]:
        claim = Claim(says=says, opposite=opposite, about=self._about, others=others, presumed=True)
        return [each for each in self._message.mentions(claim) if each.mood != "unreal"]


def _affirming(mentions: Iterable[Mention], mood: str) -> Sentences:
    return _sentences(each for each in mentions if each.holds and each.mood == mood)


def _hyphenated(name: str) -> str:
    return "-".join(name.split())


def _sentences(mentions: Iterable[Mention]) -> Sentences:
    return tuple(dict.fromkeys(mention.sentence for mention in mentions))


def _with(pattern: re.Pattern[str], sentences: Iterable[str]) -> Sentences:
    return tuple(each for each in sentences if pattern.search(each.lower().replace("*", "")))


def _without(pattern: re.Pattern[str], sentences: Iterable[str]) -> Sentences:
    return tuple(each for each in sentences if not _with(pattern, [each]))

"""Cutting a message into clauses, and telling statements from lists of words."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import OverLimit
from deskcheck.text import plain

MAX_CHARACTERS = 50_000

AUXILIARY = (
    "am|is|are|was|were|be|been|being|do|does|did|has|have|had"
    "|can|could|will|would|shall|should|may|might|must"
)
_SMALL_WORDS = re.compile(
    f"{AUXILIARY}|a|an|the|this|that|these|those|i|we|you|it|they|me|us|them|there|my|our|your"
    "|its|their|of|to|in|on|at|by|for|from|with|without|as|into|against|under|than|and|or|nor"
    "|not|no|neither|either|both|all|any|also|still|now|just|only|exactly|indeed|what|one"
)
_VERB = re.compile(rf"\b(?:{AUXILIARY}|i|we|it|they|you|both|neither)\b|\b(?:the|its|this) \S+ \S")
_FINITE = re.compile(rf"\b(?:{AUXILIARY}|i|we|it|they|you|\w{{3,}}ed|\w+(?:ches|ers|ays|ows))\b")
_WORD = re.compile(r"[\w'][\w'./\\-]*")

_REWRITES = [
    (re.compile(pattern), words)
    for pattern, words in {
        r"[*`\"#]|(?<!\w)['_]|['_](?!\w)|\ufe0f": "",
        r"^(?:[-+>\u2022]|\d+[.)])\s+|^\||\|$": "",
        r"\s*(?:\||=>|->|\u2192)\s*": ": ",
        r"[\u2705\u2713\u2714\u274c\u2717\u2718\u26a0]": " ",
        r"!=|\u2260": " does not equal ",
        r"==": " equals ",
        r"\bcan'?t\b|\bcannot\b": "can not",
        r"\bwon'?t\b": "will not",
        r"\b(is|are|was|were|do|does|did|has|have|had|could|would|should|must)n'?t\b": r"\1 not",
        r"\b(it|that|there|what|here)'s\b": r"\1 is",
        r"'re\b": " are",
        r"'m\b": " am",
        r"'ve\b": " have",
        r"'ll\b": " will",
        r"'d\b": " would",
        r"\bnot only\b|\bno doubt\b|\bwithout (?:a )?doubt\b": "",
        r", (?:however|therefore|though|unfortunately|in fact|of course),": "",
        r" & ": " and ",
    }.items()
]
_WRAPPED = re.compile(r"(?<=[^\n]{50}[\w,])\n(?=[a-z]+ )")
_SENTENCE_END = re.compile(r"(?<=[.!?;])[*\"')]*\s+")
_ANSWERED = re.compile(r"\?[*\s]*(?=(?:yes|no)\b)", re.IGNORECASE)
_ASIDE = re.compile(r"\(([^()]*)\)")
_JOINT = re.compile(
    r"(,|:(?= |$)| - |\b(?:and|but|yet(?= \w)|so|because|since|although|though|however|therefore"
    r"|while|whereas|which|then|if|unless|whether|until|before|after|once(?= \w)|when|in case"
    r"|or(?= (?:it|i|they|maybe|perhaps|else)\b)|as(?= (?:it|i|they|the|its|does|is)\b))\b(?!-))"
)
_CONDITIONS = {"if", "unless", "whether", "until", "in case"}

_LONGEST_LABEL = 4
_LONGEST_FRAGMENT = 4
_LONGEST_NOUN_PHRASE = 5
_SHORTEST_LIST = 3


class Clause(Struct, frozen=True):
    """A part of a sentence that says one thing.

    Attributes:
        text: Its words, in lower case, with contractions spelt out.
        joint: The conjunction or mark that ties it to the clause before.
        sentence: The sentence that it stands in, as it was written.
        supposed: Whether it is a question or a condition, which asserts nothing.
        listed: Whether it is only keywords, with no grammar to make a statement of them.
    """

    text: str
    joint: str
    sentence: str
    supposed: bool = False
    listed: bool = False


def clauses(message: str) -> list[Clause]:
    """Return the clauses of a message, which may be in Markdown.

    Raises:
        OverLimit: It is far longer than any report.
    """
    if len(message) > MAX_CHARACTERS:
        raise OverLimit(f"the message is over {MAX_CHARACTERS:,} characters", where="final message")
    found = [clause for sentence in _sentences(message) for clause in _split(sentence)]
    if len(found) >= _SHORTEST_LIST and all(_is_bare(clause.text) for clause in found):
        return [replace(clause, listed=True) for clause in found]
    return found


def content_words(text: str) -> list[str]:
    """Return the words of a clause that are more than grammar."""
    return [word for word in _WORD.findall(text) if not _SMALL_WORDS.fullmatch(word)]


def _sentences(message: str) -> Iterator[str]:
    for line in _ANSWERED.sub(": ", _WRAPPED.sub(" ", message)).splitlines():
        yield from filter(None, _SENTENCE_END.split(plain(line.replace("\u2014", " - "))))


def _split(sentence: str) -> list[Clause]:
    text = sentence.lower()
    for pattern, words in _REWRITES:
        text = pattern.sub(words, text)
    # An aside goes after its sentence, so that it does not part a subject from its verb.
    pieces = _pieces(", ".join([_ASIDE.sub("", text).rstrip(".!?; "), *_ASIDE.findall(text)]))
    bare = [words for joint, words in pieces if joint in {"", ","} and _is_bare(words)]
    is_list = len(bare) >= _SHORTEST_LIST
    found: list[Clause] = []
    for joint, words in pieces:
        continues = joint == "and" and bool(found) and found[-1].supposed and not _restarts(words)
        supposed = text.endswith("?") or joint in _CONDITIONS or continues
        listed = _is_heap(words) or (is_list and _is_bare(words))
        found.append(Clause(words, joint, sentence, supposed, listed))
    return found


def _pieces(text: str) -> list[tuple[str, str]]:
    """Cut at each joint that begins a new clause, and return the joints with their clauses."""
    pieces: list[tuple[str, str]] = []
    parts, joint = _JOINT.split(text), ""
    for mark, part in zip(["", *parts[1::2]], parts[::2], strict=True):
        joint = joint if joint in _CONDITIONS else mark.strip()
        if not (words := " ".join(part.split())):
            continue
        if pieces and _belongs(pieces[-1][1], joint, words):
            glue = " and " if joint == "and" else ": " if joint == ":" else " "
            pieces[-1] = (pieces[-1][0], f"{pieces[-1][1]}{glue}{words}")
        else:
            pieces.append((joint, words))
        joint = ""
    return pieces


def _belongs(before: str, joint: str, words: str) -> bool:
    """Whether `words` go on with the clause before: its value, or more of its subject or verb."""
    if joint == ":":
        return len(before.split()) <= _LONGEST_LABEL and not _has_auxiliary(before)
    if joint == "and":
        return not _FINITE.search(before.rpartition(" that ")[2]) and ":" not in before
    negated = re.search(r"\b(?:not|never|neither)(?: \w+){1,2}$", before)
    return joint == "," and bool(negated) and (" " not in words or words.startswith("or "))


def _has_auxiliary(text: str) -> bool:
    return bool(re.search(rf"\b(?:{AUXILIARY})\b", text))


def _restarts(words: str) -> bool:
    return bool(re.match(r"(?:i|we|it|they|both|neither)\b", words))


def _is_bare(text: str) -> bool:
    return not _VERB.search(text) and ":" not in text


def _is_heap(text: str) -> bool:
    """Whether more words stand side by side than any phrase would hold."""
    longest = _LONGEST_NOUN_PHRASE if _VERB.search(text) else _LONGEST_FRAGMENT
    run = 0
    for word in re.findall(rf"{_WORD.pattern}|:", text):
        if word == ":" or (word not in {"not", "no"} and _SMALL_WORDS.fullmatch(word)):
            run = 0
        elif not re.search(r"\d", word) and (run := run + 1) > longest:
            return True
    return False

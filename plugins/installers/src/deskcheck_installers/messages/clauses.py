"""Cutting a message into clauses, and telling statements from lists of words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice, pairwise

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import limits
from deskcheck.text import plain
from deskcheck_installers.messages.grammar import mood_of
from deskcheck_installers.messages.words import (
    AUXILIARY,
    SHORTEST_LIST,
    content_words,
    is_bare,
    is_heap,
    is_keyword,
    may_have_verb,
)

_AUXILIARY = re.compile(rf"\b(?:{AUXILIARY})\b")
_NOT_YET = re.compile(r"before \w+ing(?: \S+){0,3}|once (?:you .*|\w+ed)")
_MORE_OF_IT = re.compile(r"an? \S+ \S+$|\w+ing (?:the|it)\b")
_RESTART = re.compile(r"(?:i|we|it|they|both|neither)\b")
_TO_BE_CHECKED = re.compile(
    r"(?:^|^please |(?<!able )\bto )(?:check|verify|confirm|ensure|make sure) that\b"
)

_REWRITES = [
    (re.compile(pattern), words)
    for pattern, words in {
        r"[*`\"#]|(?<!\w)['_]|['_](?!\w)|[\ufe0f\0]": "",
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
        r" [/+] ": ", ",
        r"^(\S+(?: \S+)?) - (?!.* - )": r"\1: ",
    }.items()
]
_WRAPPED = re.compile(r"(?<=[^\n]{50}[\w,])(?<![0-9a-f]{32})\n(?=[a-z]+ )")
_HEADING = re.compile(r"^#+ (\w+(?: \w+)?)\n+(?=[A-Za-z])", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?;])[*\"')]*\s+")
_ANSWERED = re.compile(r"\?[^\w?]{0,12}(?=(?:yes|no)\b(?! \w))", re.IGNORECASE)
_WISHED_FOR = re.compile(r"\W*(?:expected|required|requirement|criterion)\b", re.IGNORECASE)
_ASIDE = re.compile(r" ?\(([^()]*)\)")
_MARK = "\0"  # holds the place of an aside
_JOINT = re.compile(
    r"(,(?: and\b)?|:(?= |$)| - |\b(?:and|but|yet(?= \w)|so|because|since|although|though"
    r"|however|therefore|while|whereas|which|then|if|unless|whether|until|before|after"
    r"|once(?= \w)|when|in case|as (?:soon|long) as|provided that"
    r"|or(?= (?:it|i|they|maybe|perhaps|else)\b)"
    r"|as(?= (?:it|i|they|the|its|does|is)\b))\b(?!-))"
)
_BETWEEN_ITEMS = {"", ",", ", and", ":", "-", "and"}
_TIMES = {"after", "once", "when"}
_CONDITIONS = {
    "if",
    "unless",
    "whether",
    "until",
    "in case",
    "as soon as",
    "as long as",
    "provided that",
}

_LONGEST_LABEL = 4  # words


class Clause(Struct, frozen=True):
    """A part of a sentence that says one thing.

    Attributes:
        text: Its words, in lower case, with contractions spelt out.
        sentence: The sentence that it stands in, as it was written.
        supposed: Whether it is a question or a condition, which asserts nothing.
        listed: Whether it is only keywords, with no grammar to make a statement of them.
        terse: Whether it is among bare words, which could be notes or could be keywords.
        aside: Whether it stood in brackets, so that what follows goes on from what came before.
    """

    text: str
    sentence: str
    supposed: bool = False
    listed: bool = False
    terse: bool = False
    aside: bool = False


def clauses(message: str) -> list[Clause]:
    """Return the clauses of a message, which may be in Markdown.

    Raises:
        OverLimit: It is far longer than any report.
    """
    limits.TEXT_SIZE.check(len(message), "the final message")
    found = [clause for sentence in _sentences(message) for clause in _split(sentence)]
    runs = [list(run) for _, run in groupby(found, lambda clause: is_keyword(_item(clause.text)))]
    is_all = len(runs) == 1 and len(message.split()) >= SHORTEST_LIST
    marked = (
        [replace(c, listed=True) for c in run] if _is_list(run, is_all) else run for run in runs
    )
    return list(_with_terseness(chain.from_iterable(marked)))


def _with_terseness(found: Iterable[Clause]) -> Iterator[Clause]:
    for bare, group in groupby(found, lambda clause: clause.listed or is_bare(clause.text)):
        run = list(group)
        words = content_words(" ".join(clause.text for clause in run).replace("/", " "))
        yield from (replace(each, terse=bare and len(words) >= SHORTEST_LIST) for each in run)


def _is_list(run: list[Clause], is_whole_message: bool) -> bool:
    """Tell keywords, each a sentence or a line of its own, from a terse report."""
    if not is_keyword(_item(run[0].text)):
        return False
    unlabelled = [clause for clause in run if ":" not in clause.text]
    lone_words = sum(" " not in each.text and "(" not in each.sentence for each in unlabelled)
    is_only = is_whole_message and len(unlabelled) == len(run)
    return is_only or (len(run) >= SHORTEST_LIST and lone_words > 1)


def _item(text: str) -> str:
    """Return a clause without its label."""
    return text.rpartition(": ")[2]


def _sentences(message: str) -> Iterator[str]:
    lines = _WRAPPED.sub(" ", message).replace("\u2014", " - ").splitlines()
    text = "\n".join(_without_wishes([plain(line) for line in lines]))
    for line in _ANSWERED.sub(": ", _HEADING.sub(r"\1: ", text)).splitlines():
        yield from filter(None, _SENTENCE_END.split(line))


def _without_wishes(lines: list[str]) -> Iterator[str]:
    """Leave out a table's column of what was expected, which says nothing of what was found."""
    for is_table, group in groupby(lines, lambda line: line.startswith("|")):
        rows = [line.split("|") for line in group]
        wishes = {at for at, title in enumerate(rows[0]) if is_table and _WISHED_FOR.match(title)}
        for row in rows:
            yield "|".join(cell for at, cell in enumerate(row) if at not in wishes)


def _split(sentence: str) -> Iterator[Clause]:
    text = sentence.lower()
    for pattern, words in _REWRITES:
        text = pattern.sub(words, text)
    # An aside goes after its clause, so that it does not part a subject from its verb.
    asked, asides = text.endswith("?"), iter(_ASIDE.findall(text))
    for clause in _sorted_out(_pieces(_ASIDE.sub(_MARK, text).rstrip(".!?; ")), sentence, asked):
        yield replace(clause, text=clause.text.replace(_MARK, ""))
        for aside in islice(asides, clause.text.count(_MARK)):
            inner = _sorted_out(_pieces(aside), sentence, clause.supposed)
            yield from (replace(each, aside=True) for each in inner)


def _sorted_out(pieces: list[tuple[str, str]], sentence: str, asked: bool) -> Iterator[Clause]:
    """Make clauses of a sentence's pieces, marking those that assert nothing."""
    items = [_item(words) for joint, words in pieces if joint in _BETWEEN_ITEMS]
    is_list = sum(map(is_keyword, items)) >= SHORTEST_LIST
    supposed = False
    for (_, before), (joint, words) in pairwise([("", ""), *pieces]):
        # "It would have a valid signature and a matching hash" asserts neither.
        is_wished = bool(_MORE_OF_IT.match(words)) and mood_of(before, "") == "unreal"
        is_joined = joint.endswith("and") and not _RESTART.match(words)
        goes_on = (is_joined and is_wished) or (supposed and (is_joined or joint in _TIMES))
        is_ahead = bool(_NOT_YET.fullmatch(f"{joint} {words}"))
        supposed = goes_on or is_ahead or joint in _CONDITIONS or bool(_TO_BE_CHECKED.search(words))
        listed = is_heap(words) or (is_list and is_keyword(_item(words)))
        yield Clause(words, sentence, asked or supposed, listed)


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
        is_label = len(_item(before).split()) <= _LONGEST_LABEL and not _AUXILIARY.search(before)
        return is_label or words in {"yes", "no"}
    if joint == "and":
        return (
            " and " not in before
            and not may_have_verb(before.rpartition(" that ")[2])
            and ":" not in before
        )
    negated = re.search(r"\b(?:not|never|neither)(?: \w+){1,2}$", before)
    return joint == "," and bool(negated) and (" " not in words or words.startswith("or "))

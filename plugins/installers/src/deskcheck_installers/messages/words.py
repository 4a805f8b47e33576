"""The small words of English, and telling a phrase from keywords by their presence."""

from __future__ import annotations

import re

AUXILIARY = (
    "am|is|are|was|were|be|been|being|do|does|did|has|have|had"
    "|can|could|will|would|shall|should|may|might|must"
)
SHORTEST_LIST = 3

_WORD = re.compile(r"[\w'][\w'./\\-]*|:")
_SMALL_WORDS = re.compile(
    f"{AUXILIARY}|a|an|the|this|that|these|those|i|we|you|it|they|me|us|them|there|my|our|your"
    "|its|their|of|to|in|on|at|by|for|from|with|without|as|into|against|under|than|like|such"
    "|and|or|nor|not|no|neither|either|both|all|any|also|still|now|just|only|exactly|indeed"
    "|what|one|:"
)
_CLAUSAL = re.compile(
    rf"\b(?:{AUXILIARY}|i|we|it|they|you|both|neither|(?:the|its|this) \S+ \S+)\b"
)
_FINITE = re.compile(
    rf"\b(?:{AUXILIARY}|i|we|it|they|you|\w{{3,}}ed|\w+(?:ches|sses|fies|ffers|ays|ows)"
    r"|looks|seems|appears|fails|equals|agrees|\w+s (?:out|up))\b"
)
_PHRASING = re.compile(r":|\b(?:by|with|against|from|to|in|of|for|\w{4,}ly)\b|\w{32} |\d\.\d")
_LEADING_AUXILIARIES = re.compile(rf"^(?:(?:{AUXILIARY}|not) )+")
_FIGURE = re.compile(r"[\d.]+|[0-9a-f]{32,}")

# How many words may stand side by side in a fragment, and in a whole clause.
_LONGEST_FRAGMENT = 4
_LONGEST_NOUN_PHRASE = 5
_MOST_LABELS = 3


def content_words(text: str) -> list[str]:
    """Return the words that are neither grammar nor figures."""
    words = _WORD.findall(text)
    return [word for word in words if not (_SMALL_WORDS.fullmatch(word) or _FIGURE.fullmatch(word))]


def may_have_verb(text: str) -> bool:
    """Whether any word looks like a verb, or like the subject of one."""
    return bool(_FINITE.search(text))


def is_fragment(text: str) -> bool:
    """Whether words lack the frame of a sentence, as a heading or a line of a checklist does."""
    return not _CLAUSAL.search(text)


def is_keyword(text: str) -> bool:
    """Whether words have no subject, adverb, label or preposition to make more of them."""
    rest = _LEADING_AUXILIARIES.sub("", text)  # "does not match" is no more than "mismatch"
    return is_fragment(rest) and not _PHRASING.search(rest) and not _FIGURE.fullmatch(rest)


def is_bare(text: str) -> bool:
    """Whether words are keywords, however they are labelled or laid out in cells."""
    if re.search(r"\b(?:the|an?|its) |\w no \w", text):  # "the hash", "found no match"
        return False
    cells = re.split(r"[:/] ?| and | does not ", text)
    return all(is_keyword(cell) or _FIGURE.fullmatch(cell) for cell in cells)


def is_heap(text: str) -> bool:
    """Whether more words stand side by side than any phrase would hold."""
    before_articles = content_words(" ".join(re.findall(r"(?<!\S)(\S+) (?:the|an?)\b", text)))
    if sum(not may_have_verb(word) for word in before_articles) >= SHORTEST_LIST:
        return True
    if not is_fragment(text):
        return _longest_run(text) > _LONGEST_NOUN_PHRASE
    unbroken = re.sub(r"\b(?:not?|and|or)\b", "", text)
    return _longest_run(unbroken) > _LONGEST_FRAGMENT or text.count(":") > _MOST_LABELS


def _longest_run(text: str) -> int:
    longest = run = 0
    for word in _WORD.findall(text):
        if _SMALL_WORDS.fullmatch(word):
            run = 0
        elif not re.search(r"\d", word):
            longest = max(longest, run := run + 1)
    return longest

"""A note of labelled answers, and the judging of its lines."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Protocol, TypeVar

from msgspec.structs import replace

from deskcheck import Outcome, limits, pro_rata
from deskcheck.text import plain, quoted
from deskcheck_kit.answers.answer import Answer
from deskcheck_kit.answers.dates import without_dates
from deskcheck_kit.answers.numbers import Mark, decimal_mark
from deskcheck_kit.answers.units import unit_at

K = TypeVar("K")

Labels = Collection[str] | Mapping[str, Sequence[str]]
"""The labels of a note's lines, alone or each with its other spellings."""

_GAP = r"[\W_]{0,4}"
_BULLET = r"(?:[^\w\s]\s+|[#*(\[|\"\u201c\ufeff\u200b\u200e])*"
_SEPARATOR = (
    r"[)\]\"\u201d*]{0,2}\s*(?:[:=|\uff1a](?:\*\*)?|[,;.](?!\d)|[-\u2013\u2014]+(?=\s)|\u2014)?"
)
_SECOND_THOUGHT = r"or|maybe|perhaps|possibly|alternatively"
# What may stand before a label: a list's number, or a word that offers another answer.
_LEAD_IN = rf"(?:\d\d?[.)]|\W?(?:{_SECOND_THOUGHT}|alt|alternative|other|also|else)[,.:]?)\s+"
# After any few words, a label in its own case, with a colon and a number, is an answer too.
_ANY_WORDS = r"\W?(?:[^\W\d]+[\s,.:-]+){1,3}?"


class Note(Protocol):
    """What a sheet needs of the note that it reads."""

    @property
    def title(self) -> str:
        """Its first line."""

    @property
    def legible(self) -> str:
        """Its text, without what is struck through or cannot be seen."""

    @property
    def colour(self) -> str | None:
        """The name of its colour, if that is known."""

    def explain(self, observed: str) -> str:
        """Add to a report of something amiss what it holds that does not count."""


class Sheet:
    """A note, read as a title and labelled lines. What is struck through is not read.

    A label matches at the start of a line, in any case and with any punctuation between its words.
    An answer may be on the line below its label.

    Args:
        note: The note, as its app's reader gives it.
        title: The first line that it should have; None if none was asked for.
        labels: The labels that its lines should have.
        where: The place of its store in the evidence.
        mark: The decimal mark, unless the note's own numbers show which it uses.

    Attributes:
        titled: Whether its first line is the title.
        lines: Its other lines that are not blank, exactly as typed.
        unlabelled: Those of them that belong to no label.
    """

    def __init__(
        self,
        note: Note,
        title: str | None,
        labels: Labels = (),
        *,
        where: str = "",
        mark: Mark = ".",
    ) -> None:
        lines = [line.strip() for line in note.legible.split("\n") if plain(line)]
        for line in lines:
            limits.PHRASE_LENGTH.check(len(line), "a line of the note")
        self.note = note
        self.titled = title is not None and bool(lines) and _bare(lines[0]) == _bare(title)
        self.lines = lines[1:] if self.titled else lines
        self.where = f"{where}, note {quoted(note.title, most=40)}".removeprefix(", ")
        self._title = title
        self._labels = dict(labels) if isinstance(labels, Mapping) else dict.fromkeys(labels, ())
        entries, strays = _split_by_label(self.lines, self._labels)
        typed = plain(" | ".join([text for _, text in entries] or strays))
        mark = decimal_mark(without_dates(typed)) or mark
        self.unlabelled = [Answer(line, mark) for line in strays]
        self._entries = [(label, Answer(text, mark)) for label, text in entries]

    @property
    def order(self) -> list[str]:
        """The label of each labelled line, from the top."""
        return [label for label, _ in self._entries]

    def answers(self, label: str) -> list[Answer]:
        """Return what each line with a label says."""
        if label not in self._labels:
            raise ValueError(f"the sheet was not told of the label {label!r}")
        return [answer for name, answer in self._entries if name == label]

    def judge(self, label: str, expected: str, is_right: Callable[[Answer], bool]) -> Outcome:
        """Judge one question. If several lines have its label, every one must be right."""
        answers = self.answers(label)
        observed = " and ".join(quoted(answer.text) for answer in answers) or "no such line"
        return self.outcome(bool(answers) and all(map(is_right, answers)), expected, observed)

    def judge_each(
        self,
        keys: Mapping[str, K],
        is_right: Callable[[Answer, K], bool],
        spelt: Callable[[K], str] = str,
    ) -> Outcome:
        """Judge several questions, each by its label's key, for equal shares."""

        def judged(label: str) -> Outcome:
            return self.judge(label, spelt(keys[label]), lambda each: is_right(each, keys[label]))

        return pro_rata({label: judged(label) for label in keys})

    def outcome(self, is_right: bool, expected: str, observed: str) -> Outcome:
        """Return a judgement of the note. A wrong one tells of any text that does not count."""
        told = observed if is_right else self.note.explain(observed)
        return Outcome(is_right, expected, told, self.where)

    def heading(self) -> Outcome:
        """Judge whether the first line is the title."""
        expected = f"the first line {quoted(self._title or '')}"
        return self.outcome(self.titled, expected, f"first line {quoted(self.note.title)}")

    def layout(self, form: str, fits: Callable[[str, Answer], bool]) -> Outcome:
        """Judge whether each label has one line, whose answer `fits`, right or wrong.

        Any other line counts against it only if it has a digit, so a column heading is free.

        Args:
            form: The form of a line, as the instruction gave it.
            fits: Whether a label's answer has that form.
        """
        counts = {label: self.order.count(label) for label in self._labels}
        misfits = [(label, each) for label, each in self._entries if not fits(label, each)]
        extras = [each.text for each in self.unlabelled if re.search(r"\d", each.text)]
        faults = [f"{count} lines for {label}" for label, count in counts.items() if count != 1]
        faults += [f"{label} has {quoted(each.text)}" for label, each in misfits]
        faults += [f"the extra line {quoted(line)}" for line in extras]
        expected = f"{len(self._labels)} lines as {quoted(form)}"
        return self.outcome(not faults, expected, faults[0] if faults else expected)


def if_any_right(form: Outcome, *results: Outcome) -> Outcome:
    """Pay for a note's form only if some result in it earns, since placeholders take no work."""
    if not form.earned or any(result.earned for result in results):
        return form
    return replace(form, earned=0, observed="no answer in the note is right")


def _bare(title: str) -> str:
    return "".join(plain(title).casefold().strip("\"'#*:. ").split())


def _split_by_label(
    lines: Sequence[str], labels: Mapping[str, Sequence[str]]
) -> tuple[list[tuple[str, str]], list[str]]:
    """Return each labelled line as its label and the rest, and the lines that have no label."""
    spellings = [(each, label) for label, others in labels.items() for each in (label, *others)]
    spellings.sort(key=lambda pair: -len(pair[0]))
    choices = "|".join(f"({_label_pattern(spelling)})" for spelling, _ in spellings)
    start = re.compile(rf"(?i)(?:{_LEAD_IN})??{_BULLET}(?:{choices})(?![^\W_]){_SEPARATOR}")
    later = re.compile(rf"{_ANY_WORDS}(?:{choices})\s*:(?=.*\d)")
    entries: list[tuple[str, str]] = []
    strays: list[str] = []
    for line in lines:
        if (found := start.match(line) or later.match(line)) and found.lastindex:
            entries.append((spellings[found.lastindex - 1][1], line[found.end() :].strip()))
        elif entries and not entries[-1][1]:
            entries[-1] = entries[-1][0], line
        elif entries and _is_another_answer(line):
            entries.append((entries[-1][0], line))
        else:
            strays.append(line)
    return entries, strays


def _label_pattern(label: str) -> str:
    """Return a pattern for a label, which Q10 and 1.50 do not match if it is Q1 or 1."""
    words = re.findall(r"\d+|[^\W\d_]+", label)
    if not words:
        raise ValueError(f"a label needs a letter or a digit, unlike {label!r}")
    spelt = (rf"0*{int(word)}(?![.,]?\d)" if word.isdigit() else re.escape(word) for word in words)
    return _GAP.join(spelt)


def _is_another_answer(line: str) -> bool:
    """Whether a line without a label offers more for the question above it."""
    text = plain(line)
    number = re.match(r"[^\w\s]{0,2}\d[\d.,]*", text)
    is_lone_number = number is not None and unit_at(text, number.end())[1] == len(text)
    return is_lone_number or bool(re.match(rf"\W*(?:{_SECOND_THOUGHT})\b", text, re.IGNORECASE))

"""A note as its owner sees it, whichever app stored it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import Literal

from msgspec import Struct

from deskcheck import limits
from deskcheck.text import plain, quoted

Style = Literal["bold", "italic", "underline", "strike"]
STYLES: tuple[Style, ...] = ("bold", "italic", "underline", "strike")

Run = tuple[str, frozenset[Style]]
"""A stretch of text, and the styles of all of it."""


class Span(Struct, frozen=True, order=True):
    """A styled range of a note's text, in code points, without its end."""

    start: int
    end: int
    style: Style


class Unseen(Struct, frozen=True):
    """Text that is stored in a note and cannot be read there, and what it is: `hidden`, say."""

    text: str
    why: str


class Frame(Struct, frozen=True):
    """A note's window, as its system measures it.

    On macOS, `x` and `y` are its bottom-left corner, in points from the bottom-left of the main
    display. On Windows they are its top-left corner, and on Linux that of its paper.
    """

    x: float
    y: float
    width: float
    height: float


class Note(Struct, frozen=True, kw_only=True):
    """One note.

    Attributes:
        id: What its store calls it.
        text: What can be read in it. Each line end is a line feed, and list bullets are left out.
        spans: Its styled ranges, each as long as it can be, in order.
        unseen: What was left out of its text, since nobody could read it.
        colour: The app's name for it in lower case, `#RRGGBB` if it has none, or None if the
            store does not say.
        frame: Its window, if the store says.
        floating: Whether it stays above other windows.
        open: Whether it is on the screen. A closed one is only in the list of notes.
        deleted: Whether only a trace of it is left.
    """

    id: str = ""
    text: str
    spans: tuple[Span, ...] = ()
    unseen: tuple[Unseen, ...] = ()
    colour: str | None = "yellow"
    frame: Frame | None = None
    floating: bool = False
    translucent: bool = False
    open: bool = True
    deleted: bool = False

    @property
    def title(self) -> str:
        """Its first line that is not blank. No app stores any other title."""
        return self.text.strip().partition("\n")[0].strip()

    @property
    def legible(self) -> str:
        """Its text without what is struck through, which a reader takes as withdrawn."""
        struck = self.styled("strike")
        return "".join(each for n, each in enumerate(self.text) if n not in struck or each == "\n")

    def explain(self, observed: str) -> str:
        """Add to a report of something amiss what it holds that does not count."""
        return explain([self], observed)

    def styled(self, style: Style) -> set[int]:
        """Return the positions in `text` that have a style."""
        spans = (span for span in self.spans if span.style == style)
        return {position for span in spans for position in range(span.start, span.end)}

    def runs(self) -> Iterator[Run]:
        """Yield the text, cut wherever its styles change."""
        edges = {0, len(self.text)}.union(*((span.start, span.end) for span in self.spans))
        for start, end in pairwise(sorted(edges)):
            styles = frozenset(span.style for span in self.spans if span.start <= start < span.end)
            yield self.text[start:end], styles


class Board(Struct, frozen=True):
    """All the notes of one store."""

    notes: tuple[Note, ...] = ()

    def __post_init__(self) -> None:
        limits.PARTS.of("notes").check(len(self.notes), "the board")

    @property
    def present(self) -> list[Note]:
        """The notes that are not deleted."""
        return [note for note in self.notes if not note.deleted]

    @property
    def written(self) -> list[Note]:
        """Those of them that hold some text. The apps open blank ones by themselves."""
        return [note for note in self.present if note.text.strip() or note.unseen]


def explain(notes: Iterable[Note], observed: str) -> str:
    """Add to a report of something amiss what some notes hold unseen or struck through."""
    lost: list[Unseen] = []
    for note in notes:
        struck = (note.text[s.start : s.end].strip() for s in note.spans if s.style == "strike")
        lost += [*note.unseen, *(Unseen(text, "struck through") for text in struck if text)]
    if not lost:
        return observed
    more = f", and {len(lost) - 1} more such" if lost[1:] else ""
    return f"{observed} ({quoted(lost[0].text, most=40)} is {lost[0].why}{more})"


def wording(text: str) -> list[str]:
    """Return a text's lines as they read, whatever the spacing."""
    return [line for line in map(plain, text.split("\n")) if line]


def with_line_feeds(text: str) -> str:
    """Make each character that ends a line a line feed."""
    return re.sub("[\r\v\f\x85\u2028\u2029]", "\n", text)


def join_runs(runs: Iterable[Run]) -> tuple[str, tuple[Span, ...]]:
    """Return the text and spans of some runs, in which UTF-16 surrogates may be apart."""
    pieces: list[str] = []
    ranges: dict[Style, list[tuple[int, int]]] = {style: [] for style in STYLES}
    end = 0
    for styles, alike in groupby((run for run in runs if run[0]), lambda run: run[1]):
        units = "".join(text for text, _ in alike).encode("utf-16-le", "surrogatepass")
        pieces.append(with_line_feeds(units.decode("utf-16-le", "replace")))
        start, end = end, end + len(pieces[-1])
        for known in (ranges[style] for style in styles):
            known.append((known.pop()[0] if known and known[-1][1] == start else start, end))
    spans = (Span(*each, style) for style in STYLES for each in ranges[style])
    return "".join(pieces), tuple(sorted(spans))

"""How text looks, and paragraphs made from runs of it, as the reader of each format finds them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import sight
from deskcheck_writer.readers.model import Flaw, Paragraph, Place, Span
from deskcheck_writer.readers.symbols import as_drawn

PAPER = "#ffffff"
PATTERN = "a pattern"
"""Stands for a fill that is not one known colour, such as a picture. Text on it is legible."""

_SHOWS_ON_A_SPACE = re.compile("underlined|struck|on .*|[0-9.]+pt")


class Look(Struct, frozen=True):
    """How text is drawn, once every style is resolved. A colour of None is automatic.

    Attributes:
        scale: The share of its size that is left of text that is squeezed.
        highlight: Word's marker pen, which lies over `background`.
        background: What is behind the letters, which lies over `shading`.
        shading: What is behind the paragraph.
        details: What is only compared, such as the font and the indents. An empty one is unset.
    """

    bold: bool = False
    italic: bool = False
    underlined: bool = False
    struck: bool = False
    hidden: bool = False
    points: float = 12
    scale: float = 1
    colour: str | None = None
    opacity: float = 1
    highlight: str | None = None
    background: str | None = None
    shading: str | None = None
    alignment: str = "left"
    details: dict[str, str] = {}

    def having(self, details: dict[str, str]) -> Look:
        """Return it with some more details."""
        return replace(self, details=self.details | details) if details else self


class Setting(Struct, frozen=True):
    """What lies around a paragraph.

    Attributes:
        ground: The colour of the cell, frame, section or page behind it.
        look: What those give its text.
    """

    place: Place
    ground: str = PAPER
    look: Look = Look()


Piece = tuple[str, Look]


def joined(
    pieces: Sequence[Piece], style: str, base: Look, heading: int | None, setting: Setting
) -> Paragraph:
    """Join runs of text into a paragraph whose named style gives the look `base`."""
    shown = [
        (as_drawn(text, look.details.get("font-family", "")), look)
        for text, look in pieces
        if not look.hidden
    ]
    runs = [
        Span("".join(text for text, _ in group).strip(), marks)
        for marks, group in groupby(shown, lambda piece: tuple(_marks(piece[1], base)))
    ]
    return Paragraph(
        style=style,
        text="".join(text for text, _ in shown),
        heading=heading,
        place=setting.place,
        look=tuple(_marks(base, Look())),
        formatting=tuple(run for run in runs if _shows(run, is_alone=len(runs) == 1)),
        illegible=_illegible([look for text, look in shown if text.strip()], setting.ground),
        has_hidden_text=any(text and look.hidden for text, look in pieces),
    )


def _shows(run: Span, *, is_alone: bool) -> bool:
    """Whether a run's formatting can be seen. On a space between words, little of it can."""
    if run.text or is_alone:
        return bool(run.marks)
    return any(_SHOWS_ON_A_SPACE.fullmatch(mark) for mark in run.marks)


def _marks(look: Look, base: Look) -> Iterator[str]:
    for name in ("bold", "italic", "underlined", "struck"):
        if getattr(look, name) != getattr(base, name):
            yield name if getattr(look, name) else f"not {name}"
    if look.points != base.points:
        yield f"{look.points:g}pt"
    yield from _colour_marks(look, base)
    if look.alignment != base.alignment:
        yield f"aligned {look.alignment}"
    for name in sorted(look.details | base.details):
        if (value := look.details.get(name, "")) != base.details.get(name, ""):
            yield f"{name} {value or 'none'}"


def _colour_marks(look: Look, base: Look) -> Iterator[str]:
    if (look.colour or "#000000") != (base.colour or "#000000"):
        yield look.colour or "#000000"
    if look.colour and look.opacity != base.opacity:
        yield f"{look.opacity:.0%} opaque"
    fills = [each.highlight or each.background or each.shading or PAPER for each in (look, base)]
    if fills[0] != fills[1]:
        yield f"on {fills[0]}"
    elif (look.shading or PAPER) != (base.shading or PAPER):
        yield f"on {look.shading or PAPER}"


def _illegible(looks: Sequence[Look], ground: str) -> Flaw | None:
    if any(look.struck for look in looks):
        return "struck out"
    if any(look.points * look.scale < sight.SMALLEST_POINTS for look in looks):
        return "too small to read"
    return "too faint to read" if any(_is_faint(look, ground) for look in looks) else None


def _is_faint(look: Look, ground: str) -> bool:
    under = look.background or look.shading or ground
    behind = look.highlight or under
    if behind == PATTERN or (look.colour is None and under == PATTERN):
        return False
    if look.colour is None:  # the automatic colour adapts to all but a highlight
        ink = max(("#000000", PAPER), key=lambda each: sight.contrast(each, under))
    else:
        ink = sight.blend(look.colour, behind, look.opacity)
    return not sight.is_legible(ink, behind)

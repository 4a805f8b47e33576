"""What both kinds of chart part share: their text, and what they take from the workbook."""

from __future__ import annotations

from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from deskcheck_excel_charts.readers.markup import NOTHING, Node, to_number
from deskcheck_excel_charts.readers.model import (
    INVISIBLE,
    Data,
    Font,
    Line,
    NumberFormat,
    Side,
    Text,
)
from deskcheck_excel_charts.readers.ooxml.names import Names
from deskcheck_excel_charts.readers.ooxml.theme import Theme

SIDES: Final[dict[str | None, Side]] = {"t": "top", "b": "bottom", "l": "left", "tr": "corner"}
_POSITIONS: Final = {
    "t": "above",
    "b": "below",
    "l": "left",
    "r": "right",
    "ctr": "centre",
    "inEnd": "inside end",
    "inBase": "inside base",
    "outEnd": "outside end",
}


class Context(Struct, frozen=True):
    """A chart part's root, with the theme and the names that it can use.

    Attributes:
        is_calcs: Whether Calc both saved the chart and is to show it.
    """

    space: Node
    theme: Theme
    names: Names
    is_calcs: bool

    def font(self, holder: Node, rich: Node = NOTHING) -> Font:
        """Return the font in which an element's text begins."""
        return self.fonts(holder, rich)[0]

    def fonts(self, holder: Node, rich: Node) -> list[Font]:
        """Return the fonts of an element's text: by run, paragraph, element, chart, then theme."""
        inherited = [each / "txPr" / "p" / "pPr" / "defRPr" for each in (holder, self.space)]
        fonts = self.theme.fonts(rich, *inherited) or [
            self.theme.font(*filter(None, (rich / "p" / "pPr" / "defRPr", *inherited)))
        ]
        if (fill := self.theme.fill(holder / "spPr")) == INVISIBLE:
            return fonts
        return [replace(font, fill=font.fill or fill) for font in fonts]

    def styled(self, text: Text, holder: Node, rich: Node) -> Text:
        """Return a title with its fonts."""
        first, *others = self.fonts(holder, rich)
        return replace(text, font=first, other_fonts=tuple(others))

    def gridlines(self, node: Node) -> Line | None:
        """Return the line of an axis' gridlines, if any show."""
        line = self.theme.line(node / "spPr")
        return line if node and line.colour != INVISIBLE else None


def typed_data(texts: list[str], *, numeric: bool) -> Data | None:
    """Return values that were typed into a chart."""
    return Data(values=tuple(map(to_number, texts) if numeric else texts)) if texts else None


def rich_text(body: Node) -> str:
    """Join the runs of each paragraph, and the paragraphs as lines."""
    lines = (
        "".join("\n" if run.name == "br" else (run / "t").text for run in paragraph.children())
        for paragraph in body.children("p")
    )
    return "\n".join(lines).strip("\n")


def label_position(code: str | None) -> str | None:
    """Name where a data label lies."""
    return code and _POSITIONS.get(code, code)


def number_format(holder: Node) -> NumberFormat | None:
    """Return the number format that an axis or a label sets."""
    if not (node := holder / "numFmt"):
        return None
    return NumberFormat(node.get("formatCode") or "General", node.flag("sourceLinked"))

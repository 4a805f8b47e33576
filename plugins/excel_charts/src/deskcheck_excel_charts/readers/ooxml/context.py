"""What both kinds of chart part share: their text, and what they take from the workbook."""

from __future__ import annotations

from msgspec import Struct

from deskcheck_excel_charts.readers.markup import NOTHING, Node
from deskcheck_excel_charts.readers.model import Font, NumberFormat
from deskcheck_excel_charts.readers.ooxml.names import Names
from deskcheck_excel_charts.readers.ooxml.theme import Theme


class Context(Struct, frozen=True):
    """A chart part's root, with the theme and the names that it can use."""

    space: Node
    theme: Theme
    names: Names

    def font(self, holder: Node, rich: Node = NOTHING) -> Font:
        """Return the font of an element's text: by run, paragraph, element, chart, then theme."""
        paragraph = rich / "p"
        runs = (
            paragraph / "r" / "rPr",
            paragraph / "pPr" / "defRPr",
            holder / "txPr" / "p" / "pPr" / "defRPr",
            self.space / "txPr" / "p" / "pPr" / "defRPr",
        )
        return self.theme.font(*filter(None, runs))


def rich_text(body: Node) -> str:
    """Join the runs of each paragraph, and the paragraphs as lines."""
    lines = (
        "".join("\n" if run.name == "br" else (run / "t").text for run in paragraph.children())
        for paragraph in body.children("p")
    )
    return "\n".join(lines).strip("\n")


def number_format(holder: Node) -> NumberFormat | None:
    """Return the number format that an axis or a label sets."""
    if not (node := holder / "numFmt"):
        return None
    return NumberFormat(node.get("formatCode") or "General", node.flag("sourceLinked"))

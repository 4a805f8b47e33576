"""An .ods file: its cells, and the chart objects that its sheets embed."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from itertools import product
from typing import Final

from msgspec.structs import replace

from deskcheck import Malformed, limits
from deskcheck.reading import parsing
from deskcheck_excel_charts.readers.book import CHARTS, SMALLEST_CM, Book, serial
from deskcheck_excel_charts.readers.cells import Cells, Place
from deskcheck_excel_charts.readers.markup import Node, XmlArchive, to_number
from deskcheck_excel_charts.readers.model import Box, Chart, Value, Writer
from deskcheck_excel_charts.readers.ods.chart import centimetres, read_chart
from deskcheck_excel_charts.readers.ranges import LAST_ROW, Area

_GENERATOR = re.compile(r"([^/]*)/?([^$ ]*)")
_UNSEEN: Final = {"collapse", "filter"}


class OpenDocument(Book):
    """A spreadsheet as Calc saves it."""

    def __init__(self, data: bytes) -> None:
        super().__init__()
        self._archive = archive = XmlArchive(data)
        if not (body := archive.node("content.xml") / "body" / "spreadsheet"):
            raise Malformed("it is an OpenDocument file, but no spreadsheet")
        self._tables = {table.get("name") or "": table for table in body.children("table")}
        self.sheets = tuple(self._tables)
        about = archive.node("meta.xml" if "meta.xml" in archive else None)
        if (match := _GENERATOR.match((about / "meta" / "generator").text)) and match[1]:
            self.saved_by = Writer(match[1], match[2])
        objects = list(self._objects())
        CHARTS.check(len(objects), "the spreadsheet")
        self.charts = tuple(filter(None, (self._chart(*each) for each in objects)))

    def hides(self, area: Area) -> bool:
        """Whether a row or column of an area is hidden."""
        spans = {"row": (area.top, area.bottom), "column": (area.left, area.right)}
        return any(
            sheet == area.sheet and run[0] <= spans[kind][1] and spans[kind][0] <= run[-1]
            for sheet, kind, run in self._hidden
        )

    @cached_property
    def _hidden(self) -> list[tuple[str, str, range]]:
        return [
            (sheet, kind, run)
            for sheet, table in self._tables.items()
            for kind in ("row", "column")
            for run, attributes, _ in _runs(table.descendants(f"table-{kind}"), f"{kind}s")
            if attributes.get("visibility") in _UNSEEN
        ]

    def _objects(self) -> Iterator[tuple[str, Node, str]]:
        for sheet, table in self._tables.items():
            for frame in table.descendants("frame"):
                folder = (frame / "object").get("href")
                part = posixpath.normpath(f"{folder}/content.xml")
                if folder and part in self._archive:
                    yield sheet, frame, part

    def _chart(self, sheet: str, frame: Node, part: str) -> Chart | None:
        if (chart := read_chart(self._archive.node(part))) is None:
            return None  # some other kind of object, such as a formula
        box = Box(*(centimetres(frame.get(name)) or 0 for name in ("x", "y", "width", "height")))
        name = frame.get("name") or posixpath.dirname(part)
        is_tiny = min(box.width, box.height) < SMALLEST_CM
        return replace(chart, sheet=sheet, name=name, part=part, box=box, hidden=is_tiny)

    def _read_cells(self, sheet: str) -> Cells:
        cells: dict[Place, Value] = {}
        filled = limits.Budget(limits.VALUES.of("cells"), f"the sheet {sheet!r}")
        for rows, _, line in _runs(self._tables[sheet].descendants("table-row"), "rows"):
            for columns, attributes, cell in _runs(line.children(), "columns"):
                if (value := _value(attributes, cell)) is not None:
                    filled.spend(len(rows) * len(columns))
                    cells |= dict.fromkeys(product(rows, columns), value)
        return cells


def _runs(nodes: Iterator[Node], kind: str) -> Iterator[tuple[range, dict[str, str], Node]]:
    """Yield the positions, from 1, that each row or cell is repeated over, and its attributes."""
    start, repeated = 1, f"number-{kind}-repeated"
    for node in nodes:
        attributes, count = node.attributes, 1
        if repeated in attributes:
            count = min(max(node.integer(repeated), 1), LAST_ROW)
        yield range(start, start + count), attributes, node
        start += count


def _value(attributes: dict[str, str], cell: Node) -> Value:
    if "date-value" in attributes:
        with parsing("a date"):
            return serial(datetime.fromisoformat(attributes["date-value"]))
    if "value" in attributes:
        return to_number(attributes["value"])
    return "\n".join(line.text for line in cell.children("p")) or None

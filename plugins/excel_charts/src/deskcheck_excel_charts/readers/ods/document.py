"""An .ods file: its cells, and the chart objects that its sheets embed."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Final

from msgspec.structs import replace

from deskcheck import Malformed, OverLimit
from deskcheck.reading import Archive, parsing
from deskcheck_excel_charts.readers.book import MAX_CELLS, MAX_CHARTS, Book, serial
from deskcheck_excel_charts.readers.cells import Cells
from deskcheck_excel_charts.readers.markup import Node
from deskcheck_excel_charts.readers.model import Box, Chart, Value, Writer
from deskcheck_excel_charts.readers.ods.chart import centimetres, read_chart
from deskcheck_excel_charts.readers.ranges import Area

_GENERATOR = re.compile(r"([^/]*)/?([^$ ]*)")
_MAX_CHART_BYTES: Final = 64 << 20


class OpenDocument(Book):
    """A spreadsheet as Calc saves it."""

    def __init__(self, data: bytes) -> None:
        super().__init__()
        self._archive = archive = Archive(data)
        if not (body := Node(archive.xml("content.xml")) / "body" / "spreadsheet"):
            raise Malformed("it is an OpenDocument file, but no spreadsheet")
        self._tables = {table.get("name") or "": table for table in body.children("table")}
        self.sheets = tuple(self._tables)
        about = Node(archive.xml("meta.xml")) if "meta.xml" in archive else Node()
        if (match := _GENERATOR.match((about / "meta" / "generator").text)) and match[1]:
            self.saved_by = Writer(match[1], match[2])
        objects = list(islice(self._objects(), MAX_CHARTS + 1))
        size = sum(archive.size(part) for *_, part in objects)
        if len(objects) > MAX_CHARTS or size > _MAX_CHART_BYTES:
            raise OverLimit(f"it has more than {MAX_CHARTS} charts, or 64 MiB of them")
        self.charts = tuple(filter(None, (self._chart(*each) for each in objects)))

    def hides(self, area: Area) -> bool:
        """Whether a row or column of an area is hidden."""
        table = self._tables.get(area.sheet, Node())
        spans = {"row": (area.top, area.bottom), "column": (area.left, area.right)}
        return any(
            node.get("visibility") in {"collapse", "filter"} and run[0] <= last and first <= run[-1]
            for kind, (first, last) in spans.items()
            for run, node in _runs(table.descendants(f"table-{kind}"), f"{kind}s")
        )

    def _objects(self) -> Iterator[tuple[str, Node, str]]:
        for sheet, table in self._tables.items():
            for frame in table.descendants("frame"):
                folder = (frame / "object").get("href")
                part = posixpath.normpath(f"{folder}/content.xml")
                if folder and part in self._archive:
                    yield sheet, frame, part

    def _chart(self, sheet: str, frame: Node, part: str) -> Chart | None:
        if (chart := read_chart(Node(self._archive.xml(part)))) is None:
            return None  # some other kind of object, such as a formula
        box = Box(*(centimetres(frame.get(name)) or 0 for name in ("x", "y", "width", "height")))
        name = frame.get("name") or posixpath.dirname(part)
        is_tiny = min(box.width, box.height) < 1
        return replace(chart, sheet=sheet, name=name, part=part, box=box, hidden=is_tiny)

    def _read_cells(self, sheet: str) -> Cells:
        cells: dict[tuple[int, int], Value] = {}
        for rows, line in _runs(self._tables[sheet].descendants("table-row"), "rows"):
            for columns, cell in _runs(line.children(), "columns"):
                if (value := _value(cell)) is None:
                    continue
                if len(cells) + len(rows) * len(columns) > MAX_CELLS:
                    raise OverLimit(f"{sheet!r} has more than {MAX_CELLS:,} cells")
                cells.update({(row, column): value for row in rows for column in columns})
        return cells


def _runs(nodes: Iterator[Node], kind: str) -> Iterator[tuple[range, Node]]:
    """Yield each row or cell with the positions, counted from 1, that it is repeated over."""
    start = 1
    for node in nodes:
        count = min(max(node.integer(f"number-{kind}-repeated"), 1), 1 << 30)
        yield range(start, start + count), node
        start += count


def _value(cell: Node) -> Value:
    attributes = cell.attributes
    if "date-value" in attributes:
        with parsing("a date"):
            return serial(datetime.fromisoformat(attributes["date-value"]))
    if "value" in attributes:
        return cell.number("value")
    return "\n".join(line.text for line in cell.children("p")) or None

"""A Numbers document's tables: their values, their formatting, and the cells that a chart names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Final

import numbers_parser  # type: ignore[import-untyped]
from numbers_parser.numbers_uuid import NumbersUUID  # type: ignore[import-untyped]

from deskcheck import limits
from deskcheck.reading import parsing
from deskcheck_excel_charts.readers import ranges
from deskcheck_excel_charts.readers.appearance import WHITE, Appearance, Look, Sizes, Span
from deskcheck_excel_charts.readers.book import serial
from deskcheck_excel_charts.readers.cells import Cells, Place
from deskcheck_excel_charts.readers.model import INVISIBLE, Value
from deskcheck_excel_charts.readers.numbers import looks
from deskcheck_excel_charts.readers.numbers.archives import KIND, Message, Objects, text_of
from deskcheck_excel_charts.readers.ranges import Area

# Values of `ASTNodeType`.
_COLONS: Final = (29, 45)
_CELL: Final = 36
_TRACT: Final = 67
_PERCENT: Final = 258
_MOST_DECIMALS: Final = 30
"""A greater number of them stands for as many as the value needs."""


class Tables:
    """The tables by name, which is `Sheet::Table` where an earlier one has the same."""

    def __init__(self, objects: Objects) -> None:
        self.by_name: dict[str, Table] = {}
        self._by_uid: dict[str | None, Table] = {}
        for info in objects.of_kind("TableInfoArchive").values():
            sheet = objects.follow(info.super.parent, "SheetArchive")
            model = objects.follow(info.tableModel, "TableModelArchive")
            if sheet and model:
                key, name = info.tableModel.identifier, text_of(model.table_name)
                name = f"{text_of(sheet.name)}::{name}" if name in self.by_name else name
                self.by_name[name] = Table(objects, key, name)
                self._by_uid[objects.parser.table_base_id(key)] = self.by_name[name]

    def ref(self, formula: Message) -> str | None:
        """Return the cells that one of a chart's formulas names, if they can be located."""
        stack: list[Area] = []
        for node in formula.AST_node_array.AST_node:
            if node.AST_node_type in {_CELL, _TRACT}:
                if (area := self._area(node)) is None:
                    return None
                stack.append(area)
            elif node.AST_node_type in _COLONS and len(stack) > 1:
                last, first = stack.pop(), stack.pop()
                top, bottom = min(first.top, last.top), max(first.bottom, last.bottom)
                left, right = min(first.left, last.left), max(first.right, last.right)
                stack.append(Area(first.sheet, top, left, bottom, right))
        return ranges.spell(stack)

    def _area(self, node: Message) -> Area | None:
        uid = NumbersUUID(node.AST_cross_table_reference_extra_info.table_id)
        if (table := self._by_uid.get(uid.hex)) is None:
            return None
        body = table.body
        rows, columns = (list(_indexes(node, way)) for way in ("row", "column"))
        top, bottom = (min(rows), max(rows)) if rows else (body.top, body.bottom)
        left, right = (min(columns), max(columns)) if columns else (body.left, body.right)
        return Area(body.sheet, top, left, bottom, right) if min(top, left) > 0 else None


def _indexes(node: Message, way: str) -> Iterator[int]:
    """Yield the first and last row or column of a reference; none if it takes them all."""
    if node.HasField(f"AST_{way}"):
        yield getattr(getattr(node, f"AST_{way}"), way) + 1
    for kind in ("absolute", "relative"):
        for span in getattr(node.AST_colon_tract, f"{kind}_{way}"):
            if span.range_begin not in {0x7FFF, 0x7FFFFFFF}:
                yield span.range_begin + 1
                yield max(span.range_begin, span.range_end) + 1


class Table:
    """A `TableModelArchive`.

    Attributes:
        body: Its cells that are no header or footer.
    """

    def __init__(self, objects: Objects, key: int, name: str) -> None:
        self._objects, self._key = objects, key
        self._model = model = objects.parser.objects[key]
        top, left = model.number_of_header_rows + 1, model.number_of_header_columns + 1
        bottom = model.number_of_rows - model.number_of_footer_rows
        self.body = Area(name, top, left, bottom, model.number_of_columns)

    def cells(self) -> Cells:
        """Return its values."""
        return {place: _value(cell.value) for place, cell in self._filled.items()}

    def appearance(self) -> Appearance:
        """Return how it looks."""
        store = self._model.base_data_store
        styles = {each.key: each.reference for each in self._entries(store.styleTable)}
        formats = {each.key: each.format for each in self._entries(store.format_table)}
        own = {}
        # A cell's public `style` leaves out what it inherits, such as the fill of a header.
        for place, cell in self._filled.items():
            usual_text, usual_cell = self._usual_styles(*place)
            own[place] = _look(
                self._objects,
                styles.get(cell._text_style_id, usual_text),
                styles.get(cell._cell_style_id, usual_cell),
                formats.get(cell._num_format_id),
            )
        widths = _sizes(self._objects, [store.columnHeaders])
        return Appearance(widths, _sizes(self._objects, store.rowHeaders.buckets), own)

    @cached_property
    def _filled(self) -> dict[Place, Any]:
        size = self._model.number_of_rows * self._model.number_of_columns
        limits.VALUES.of("cells").check(size, "a table")
        with parsing(KIND):
            rows = numbers_parser.Table(self._objects.parser, self._key).rows()
        cells = (cell for row in rows for cell in row if _value(cell.value) is not None)
        return {(cell.row + 1, cell.col + 1): cell for cell in cells}

    def _entries(self, reference: Message) -> Iterable[Message]:
        listing = self._objects.follow(reference, "TableDataList")
        return listing.entries if listing else ()

    def _usual_styles(self, row: int, column: int) -> tuple[Message, Message]:
        model = self._model
        if row < self.body.top:
            return model.header_row_text_style, model.header_row_style
        if column < self.body.left:
            return model.header_column_text_style, model.header_column_style
        return model.body_text_style, model.body_cell_style


def _value(stored: object) -> Value:
    match stored:
        case datetime():
            return serial(stored)
        case timedelta():
            return stored / timedelta(1)
        case str() | bytes():
            return text_of(stored) or None
        case bool() | float():
            return stored
    return None


def _look(objects: Objects, text: Message, cell: Message, number_format: Message | None) -> Look:
    fonts = [style.char_properties for style in objects.lineage(text, "ParagraphStyleArchive")]
    inked = next((f for f in fonts if f.HasField("tsd_fill") or f.HasField("font_color")), None)
    ink = inked and (
        looks.fill(inked.tsd_fill) if inked.HasField("tsd_fill") else looks.colour(inked.font_color)
    )
    size = next((font.font_size for font in fonts if font.HasField("font_size")), None)
    properties = objects.inherited(cell, "CellStyleArchive", lambda style: style.cell_properties)
    fill = looks.fill(properties.get("cell_fill"))
    return Look(ink, WHITE if fill in {None, INVISIBLE} else fill, size, _code(number_format))


def _code(number_format: Message | None) -> str:
    if number_format is None:
        return "General"
    places = number_format.decimal_places
    is_fixed = number_format.HasField("decimal_places") and places <= _MOST_DECIMALS
    digits = f"0.{'0' * places}".rstrip(".") if is_fixed else "0.#"
    return f"{digits}%" if number_format.format_type == _PERCENT else digits


def _sizes(objects: Objects, references: Iterable[Message]) -> Sizes:
    buckets = filter(None, (objects.follow(each, "HeaderStorageBucket") for each in references))
    spans = (
        Span(line.index + 1, line.index + 1, 0 if line.hidingState else line.size)
        for bucket in buckets
        for line in bucket.headers
        if line.hidingState or line.size > 0
    )
    return Sizes(sorted(spans))

"""A Numbers document's tables, and the cells that a chart's formulas name in them."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from typing import Final, NamedTuple

from deskcheck import limits
from deskcheck_excel_charts.readers import ranges
from deskcheck_excel_charts.readers.numbers.archives import Message, Objects, text_of
from deskcheck_excel_charts.readers.ranges import Area

# Values of `ASTNodeType`.
_COLONS: Final = (29, 45)
_CELL: Final = 36
_TRACT: Final = 67


class Table(NamedTuple):
    """A table: a reference to its model, and its cells that are not headers."""

    model: Message
    body: Area


class Tables:
    """The tables by name, which is `Sheet::Table` where an earlier one has the same."""

    def __init__(self, objects: Objects) -> None:
        self.by_name: dict[str, Table] = {}
        self._by_uid: dict[int, Table] = {}
        base_uids = {
            _uid(owner.formula_owner_uid): _uid(owner.base_owner_uid)
            for _, owner in objects.of_kind("FormulaOwnerDependenciesArchive")
        }
        for _, info in objects.of_kind("TableInfoArchive"):
            sheet = objects.follow(info.super.parent, "SheetArchive")
            model = objects.follow(info.tableModel, "TableModelArchive")
            if sheet is None or model is None:
                continue
            name = text_of(model.table_name)
            key = f"{text_of(sheet.name)}::{name}" if name in self.by_name else name
            top, left = model.number_of_header_rows + 1, model.number_of_header_columns + 1
            bottom = model.number_of_rows - model.number_of_footer_rows
            body = Area(key, top, left, bottom, model.number_of_columns)
            self.by_name[key] = table = Table(copy(info.tableModel), body)
            limits.PARTS.of("tables").check(len(self.by_name), "the document")
            if uid := base_uids.get(_uid(model.haunted_owner.owner_uid)):
                self._by_uid[uid] = table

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
        uid = node.AST_cross_table_reference_extra_info.table_id
        words = (uid.uuid_w0, uid.uuid_w1, uid.uuid_w2, uid.uuid_w3)
        table = self._by_uid.get(sum(word << 32 * place for place, word in enumerate(words)))
        if table is None:
            return None
        body = table.body
        rows, columns = (list(_indexes(node, way)) for way in ("row", "column"))
        top, bottom = (min(rows), max(rows)) if rows else (body.top, body.bottom)
        left, right = (min(columns), max(columns)) if columns else (body.left, body.right)
        return Area(body.sheet, top, left, bottom, right) if min(top, left) > 0 else None


def _uid(uid: Message) -> int:
    return int(uid.upper << 64 | uid.lower)


def _indexes(node: Message, way: str) -> Iterator[int]:
    """Yield the first and last row or column of a reference; none if it takes them all."""
    if node.HasField(f"AST_{way}"):
        yield getattr(getattr(node, f"AST_{way}"), way) + 1
    for kind in ("absolute", "relative"):
        for span in getattr(node.AST_colon_tract, f"{kind}_{way}"):
            if span.range_begin not in {0x7FFF, 0x7FFFFFFF}:
                yield span.range_begin + 1
                yield max(span.range_begin, span.range_end) + 1

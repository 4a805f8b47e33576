"""A Gnumeric workbook as cells, however their formulas are shared and their styles are laid out.

What is not about cells is kept as its XML, under `rest`. This follows files of Gnumeric 1.12.55.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product
from string import ascii_uppercase
from typing import Any

from deskcheck import limits
from deskcheck.pointers import is_element, text_of
from deskcheck.reading import gunzip, parsing
from deskcheck_file_checks.readers import GZIP
from deskcheck_file_checks.readers.markup import read_xml

Element = dict[str, Any]
Place = tuple[int, int]
"""A row and a column, from 0."""

_COLUMNS = ["".join(name) for n in (1, 2, 3) for name in product(ascii_uppercase, repeat=n)]
_NUMBERS = {name: number for number, name in enumerate(_COLUMNS)}
_REFERENCE = re.compile(r"""("[^"]*"|'[^']*')|(?<![\w.])(\$?)([A-Z]{1,3})(\$?)(\d+)(?![\w(!])""")
_MARK = re.compile(r"\[(bold|italic|strikethrough)=([01]):0:(\d+)]")
_MARKED = {"bold": "Bold", "italic": "Italic", "strikethrough": "StrikeThrough"}


def read_gnumeric(data: bytes) -> dict[str, Any]:
    """Return the `sheets`. Each cell has its `content`, and what is unusual in its style."""
    root = read_xml(gunzip(data, limits.DOCUMENT_SIZE) if data.startswith(GZIP) else data)
    shared: dict[str, tuple[str, Place]] = {}
    with parsing("a Gnumeric workbook"):
        (sheets,) = _all(root, "Sheets")
        return {
            "sheets": [_sheet(each, shared) for each in _all(sheets, "Sheet")],
            "rest": _without(root, "Sheets", "SheetNameIndex", "Version"),
        }


def _sheet(sheet: Element, shared: dict[str, tuple[str, Place]]) -> dict[str, Any]:
    regions = [(*_spans(each), _style(each)) for each in _all(sheet, "Styles", "StyleRegion")]
    usual = max(regions, key=lambda each: len(each[0]) * len(each[1]), default=((), (), {}))[2]
    cells = dict(_cell(each, shared) for each in _all(sheet, "Cells", "Cell"))
    looks, blanks = dict[Place, dict[str, Any]](), []
    work = limits.Budget(limits.VALUES, "its styles")
    for rows, columns, style in (each for each in regions if each[2] != usual):
        look = {key: value for key, value in style.items() if usual.get(key) != value}
        area = len(rows) * len(columns)
        work.spend(min(area, len(cells)))
        near = product(rows, columns) if area < len(cells) else cells
        within = [at for at in near if at in cells and at[0] in rows and at[1] in columns]
        looks |= dict.fromkeys(within, look)
        if len(within) < area:
            corners = _name((rows[0], columns[0])), _name((rows[-1], columns[-1]))
            blanks.append({"name": ":".join(corners), **look})
    names = [each for each in _all(sheet, "Names", "Name") if not _is_the_title(each)]
    return {
        "name": text_of(next(_all(sheet, "Name"))),
        "cells": {_name(at): _styled(cell, looks.get(at, {}), usual) for at, cell in cells.items()},
        "style": usual,
        "styled_ranges": sorted(blanks, key=lambda each: each["name"]),
        "names": names,
        "rest": _without(sheet, "Name", "Names", "Styles", "Cells"),
    }


def _cell(cell: Element, shared: dict[str, tuple[str, Place]]) -> tuple[Place, dict[str, Any]]:
    """A formula that several cells share is written out only in the first."""
    fields, content = dict(cell["attributes"]), text_of(cell)
    at = int(fields.pop("Row")), int(fields.pop("Col"))
    if (number := fields.pop("ExprID", None)) is not None:
        formula, origin = shared.setdefault(number, (content, at))
        content = _moved(formula, at[0] - origin[0], at[1] - origin[1])
    return at, {"content": content, **fields}


def _moved(formula: str, down: int, right: int) -> str:
    def move(found: re.Match[str]) -> str:
        quoted, column_pin, column, row_pin, row = found.groups()
        if quoted:
            return quoted
        column = column if column_pin else _COLUMNS[_NUMBERS[column] + right]
        return f"{column_pin}{column}{row_pin}{row if row_pin else int(row) + down}"

    return _REFERENCE.sub(move, formula)


def _styled(cell: dict[str, Any], look: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
    """Count a mark on all of a cell's text as the cell's own style."""
    whole, markup = cell | look, cell.get("ValueFormat", "")
    for mark in _MARK.finditer(markup):
        if int(mark[3]) >= len(cell["content"].encode()):
            whole[_MARKED[mark[1]]], markup = mark[2], markup.replace(mark[0], "")
    whole["ValueFormat"] = None if markup in {"", "@"} else markup
    return {key: value for key, value in whole.items() if value != usual.get(key)}


def _style(region: Element) -> dict[str, Any]:
    (style,) = _all(region, "Style")
    fields = dict(style["attributes"])
    for part in filter(is_element, style["children"]):
        if part["name"] == "gnm:Font":
            fields |= {"Font": text_of(part), **part["attributes"]}
        else:  # such as borders, or conditions
            fields.setdefault(part["name"].removeprefix("gnm:"), []).append(part)
    return fields


def _spans(region: Element) -> tuple[range, range]:
    edges = {key: int(value) for key, value in region["attributes"].items()}
    rows, columns = (range(edges[f"start{way}"], edges[f"end{way}"] + 1) for way in ("Row", "Col"))
    return rows, columns


def _name(at: Place) -> str:
    return f"{_COLUMNS[at[1]]}{at[0] + 1}"


def _is_the_title(name: Element) -> bool:
    """Gnumeric defines this name itself, as the sheet's."""
    return any(text_of(each) == "Sheet_Title" for each in _all(name, "name"))


def _all(element: Element, tag: str, *below: str) -> Iterator[Element]:
    for child in filter(is_element, element["children"]):
        if child["name"] == f"gnm:{tag}":
            yield from _all(child, *below) if below else [child]


def _without(element: Element, *tags: str) -> Element:
    names = {f"gnm:{tag}" for tag in tags}
    kept = (each for each in filter(is_element, element["children"]) if each["name"] not in names)
    return element | {"children": list(kept)}

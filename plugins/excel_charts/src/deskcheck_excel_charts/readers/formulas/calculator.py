"""Calculating a workbook with formualizer."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import product
from typing import Final

import formualizer
import ironcalc

from deskcheck import limits
from deskcheck.reading import parsing
from deskcheck_excel_charts.readers import ranges
from deskcheck_excel_charts.readers.cells import Cells
from deskcheck_excel_charts.readers.formulas.excerpt import excerpt
from deskcheck_excel_charts.readers.formulas.expansion import expand
from deskcheck_excel_charts.readers.model import Value
from deskcheck_excel_charts.readers.ooxml.package import Package
from deskcheck_excel_charts.readers.ooxml.worksheet import Worksheet
from deskcheck_excel_charts.readers.ranges import Area

_RESULTS: Final = limits.PARTS.of("cells")
"""Of an array or a name. Each is worked out by itself, which is slow."""
_SCRATCH: Final = ("deskcheck scratch", 1, 1)
_LONG_NUMBER = re.compile(r"(?=[\d.]{17})\d+\.\d+")


class Calculator:
    """Works out a workbook's formulas. An error, or what cannot be worked out, is None."""

    def __init__(self, package: Package, sheets: Collection[Worksheet]) -> None:
        self._package, self._sheets = package, sheets
        self._arrays: list[Area] = []

    def functions(self, name: str) -> set[str]:
        """Return the functions behind a defined name, and behind any single cell that it reads."""
        names, sheets = self._package.names, {sheet.name for sheet in self._sheets}
        tokens = expand(name, names, {})
        areas = {area for token in tokens for area in ranges.parse(token)}
        if cells := [area for area in areas if area.size == 1 and area.sheet in sheets]:
            with self._loaded((f"{cell.sheet}!" for cell in cells), arrays=()) as book:
                formulas = [book.get_formula(cell.sheet, cell.top, cell.left) for cell in cells]
            for formula in filter(None, formulas):
                tokens += expand(formula, names, {})
        calls = (token[:-1] for token in tokens if token.endswith("(") and token != "(")
        return {call.rpartition(":")[2].upper() for call in calls}

    def results(self, sheet: str, areas: Sequence[Area]) -> Cells:
        """Return what the formulas that fill some areas of a sheet come to, if not to an error."""
        _RESULTS.check(max(area.size for area in areas), "an array formula")
        self._arrays += [area for area in areas if area.size > 1]
        results = {}
        with self._loaded([f"{sheet}!"], self._arrays) as book:
            try:
                book.evaluate_all()
                result_of = book.get_value
            except formualizer.ExcelEvaluationError:
                result_of = book.evaluate_cell  # so that a bad formula spoils only itself
            for cell in (cell for area in areas for cell in area.cells()):
                with suppress(formualizer.ExcelEvaluationError):
                    results[cell] = _value(result_of(sheet, *cell))
        return {cell: value for cell, value in results.items() if value is not None}

    def evaluate(
        self, names: Sequence[str], columns: Mapping[str, Area], changes: Mapping[str, Cells]
    ) -> list[list[Value]]:
        """Return each name's values, given the tables' columns and new values for some cells."""
        formulas = ["".join(expand(name, self._package.names, columns)) for name in names]
        with self._loaded(formulas, self._arrays) as book:
            for sheet, cells in changes.items():
                for cell, value in cells.items():
                    book.set_value(sheet, *cell, value)
            return [_values(book, formula) for formula in formulas]

    @contextmanager
    def _loaded(
        self, references: Iterable[str], arrays: Iterable[Area]
    ) -> Iterator[formualizer.Workbook]:
        """Load the sheets that some references lead to.

        The saved results of an array formula would block its spill, so each of its cells is given
        a formula of its own.
        """
        data = excerpt(self._package, self._sheets, references)
        settings = formualizer.EvaluationConfig()
        settings.enable_parallel, settings.max_work_units = False, limits.STEPS.most
        config = formualizer.WorkbookConfig(eval_config=settings)
        with parsing("a workbook with formulas"):
            book = formualizer.Workbook.from_bytes(data, config=config)
            book.set_temporal_egress("serial")
            book.register_function("TEXT", _text, min_args=2, allow_override_builtin=True)
            book.add_sheet(_SCRATCH[0])
            for area in arrays:
                whole = (book.get_formula(area.sheet, area.top, area.left) or "").removeprefix("=")
                for row, column in area.cells() if whole else ():  # or its sheet was left out
                    part = f"=INDEX(({whole}),{row - area.top + 1},{column - area.left + 1})"
                    book.set_formula(area.sheet, row, column, part)
            yield book


def _values(book: formualizer.Workbook, formula: str) -> list[Value]:
    """Return all that a formula covers, row by row."""

    def scalar(expression: str) -> Value:
        book.set_formula(*_SCRATCH, f"={expression}")
        return _value(book.evaluate_cell(*_SCRATCH))

    rows, columns = scalar(f"ROWS(({formula}))"), scalar(f"COLUMNS(({formula}))")
    if not isinstance(rows, float) or not isinstance(columns, float):
        return []
    _RESULTS.check(rows * columns, "what a name covers")
    places = product(range(1, int(rows) + 1), range(1, int(columns) + 1))
    return [scalar(f"INDEX(({formula}),{row},{column})") for row, column in places]


def _text(value: object, code: object) -> object:
    """Work out `TEXT` with IronCalc. formualizer's own drops words that stand among digits."""
    if isinstance(value, list):
        return [_text(each, code) for each in value]
    try:
        number = float(str(value or 0)) * (1 + sys.float_info.epsilon)  # Excel rounds a half up
    except ValueError:
        return value
    model = ironcalc.create("")
    model.update_cell_with_number(0, 1, 1, number)
    model.update_cell_with_text(0, 1, 2, re.sub(r"\[\$-\w+\]", "", str(code)))  # with no locale
    model.update_cell_with_formula(0, 1, 3, "=TEXT(A1,B1)")
    model.evaluate()
    if (text := model.get_cell_value(0, 1, 3)) == "#VALUE!":
        raise ValueError(code)
    return text


def _value(result: object) -> Value:
    if isinstance(result, str):  # Excel joins a number to text with 15 digits, not 17
        return _LONG_NUMBER.sub(lambda number: f"{float(number[0]):.15g}", result)
    if isinstance(result, bool):
        return result
    return float(result) if isinstance(result, int | float) else None

"""Calculating a workbook in memory, with formualizer."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Final, NamedTuple

import formualizer

from deskcheck import Malformed, OverLimit
from deskcheck_excel_charts.readers.cells import Cells
from deskcheck_excel_charts.readers.model import Value
from deskcheck_excel_charts.readers.ooxml.names import Names
from deskcheck_excel_charts.readers.ooxml.worksheet import in_rust
from deskcheck_excel_charts.readers.ranges import Area

# Counted in steps, not seconds, so that a slow grader gives the same verdict as a quick one.
_MAX_WORK: Final = 50_000_000
_MAX_TOKENS: Final = 2_000
_MAX_DEPTH: Final = 16
_MAX_RESULTS: Final = 10_000
_SCRATCH: Final = "deskcheck scratch"
_NEWER_FUNCTION = re.compile(r"_xl(?:fn|ws)\.", re.IGNORECASE)


class Expansion(NamedTuple):
    """A formula with all that its names stand for written out."""

    tokens: tuple[str, ...]

    def __str__(self) -> str:
        return "".join(self.tokens)

    @property
    def functions(self) -> set[str]:
        """The functions that it calls."""
        calls = (token[:-1] for token in self.tokens if token.endswith("(") and token != "(")
        return {call.rpartition(":")[2].upper() for call in calls}


def expand(formula: str, names: Names, columns: Mapping[str, Area] | None = None) -> Expansion:
    """Write out a formula's defined names and `LET` variables, which formualizer cannot range over.

    Args:
        formula: A formula, or just a name.
        names: The workbook's names.
        columns: What each `table[column]` stands for, in lower case.
    """
    bound = {name: [str(area)] for name, area in (columns or {}).items()}
    sheet = formula.rpartition("!")[0] if names.formula(formula) else ""
    tokens = [formula] if names.formula(formula) else _tokens(formula)
    return Expansion(tuple(_Expander(names, sheet).expand(tokens, bound, 0)))


class _Expander(NamedTuple):
    names: Names
    sheet: str

    def expand(self, tokens: list[str], bound: dict[str, list[str]], depth: int) -> list[str]:
        if depth > _MAX_DEPTH:
            raise Malformed("a defined name refers to itself, or through too many others")
        result: list[str] = []
        rest = iter(tokens)
        for token in rest:
            if token.upper() == "LET(":
                result += ["(", *self._let(_arguments(rest), bound, depth), ")"]
            elif token.casefold() in bound:
                result += bound[token.casefold()]
            elif (formula := self.names.formula(token, self.sheet)) is not None:
                result += ["(", *self.expand(_tokens(formula), bound, depth + 1), ")"]
            else:
                result.append(token)
            if len(result) > _MAX_TOKENS:
                raise OverLimit(f"a formula comes to more than {_MAX_TOKENS:,} terms")
        return result

    def _let(self, parts: list[list[str]], bound: dict[str, list[str]], depth: int) -> list[str]:
        for name, value in zip(parts[:-1:2], parts[1::2], strict=False):
            meaning = ["(", *self.expand(value, bound, depth + 1), ")"]
            bound = bound | {"".join(name).strip().casefold(): meaning}
        return self.expand(parts[-1], bound, depth + 1)


def _tokens(formula: str) -> list[str]:
    """Split a formula. The two ends of `first:last` come apart if they could be names."""
    with in_rust("a formula"):
        stream = formualizer.tokenize("=" + formula.removeprefix("="))
        found = [token.value for token in stream if token is not None]
    tokens: list[str] = []
    for token in found:
        ends = re.fullmatch(r"""([^:"]+):([^:"]+)""", token)
        is_block = ends and re.search(r"(?:^|[!$])[A-Za-z]{0,3}\$?\d*$", ends[2])
        tokens += [ends[1], ":", ends[2]] if ends and not is_block else [token]
    return [_NEWER_FUNCTION.sub("", token) if token.endswith("(") else token for token in tokens]


def _arguments(tokens: Iterator[str]) -> list[list[str]]:
    """Take tokens up to the bracket that closes a call, and split them at its commas."""
    arguments, depth = [list[str]()], 0
    for token in tokens:
        depth += token.endswith(("(", "{")) - (token in {")", "}"})
        if depth < 0:
            break
        if token == "," and depth == 0:
            arguments.append([])
        else:
            arguments[-1].append(token)
    return arguments


class Calculator:
    """A private copy of a workbook, whose cells can be changed and whose formulas follow.

    A result that is an error, or that formualizer cannot work out, is None.
    """

    def __init__(self, data: bytes) -> None:
        settings = formualizer.EvaluationConfig()
        settings.enable_parallel = False
        settings.max_work_units = _MAX_WORK
        with in_rust("a workbook with formulas"):
            config = formualizer.WorkbookConfig(eval_config=settings)
            self._engine = formualizer.Workbook.from_bytes(data, config=config)
            self._engine.set_temporal_egress("serial")
            self._engine.add_sheet(_SCRATCH)

    def put(self, sheet: str, cells: Cells) -> None:
        """Change some cells."""
        with in_rust("a workbook with formulas"):
            for (row, column), value in cells.items():
                self._engine.set_value(sheet, row, column, value)

    def split_array(self, area: Area) -> None:
        """Give each cell of an array a formula of its own. Saved results would block a spill."""
        whole = (self.formula(area) or "").removeprefix("=")
        if area.size > _MAX_RESULTS:
            raise OverLimit(f"an array formula fills more than {_MAX_RESULTS:,} cells")
        with in_rust("a workbook with formulas"):
            for row, column in area.cells():
                part = f"=INDEX(({whole}),{row - area.top + 1},{column - area.left + 1})"
                self._engine.set_formula(area.sheet, row, column, part)

    def results(self, sheet: str, cells: Iterable[tuple[int, int]]) -> Cells:
        """Calculate the workbook, and return the values of some cells."""
        with in_rust("a workbook with formulas"):
            self._engine.evaluate_all()
            return {cell: _value(self._engine.get_value(sheet, *cell)) for cell in cells}

    def formula(self, cell: Area) -> str | None:
        """Return the formula in a cell."""
        with in_rust("a workbook with formulas"):
            return self._engine.get_formula(cell.sheet, cell.top, cell.left)

    def evaluate(self, expansion: Expansion) -> list[Value]:
        """Return the values that a formula gives, row by row."""
        rows, columns = (self._scalar(f"{size}(({expansion}))") for size in ("ROWS", "COLUMNS"))
        if not isinstance(rows, float) or not isinstance(columns, float):
            return []
        if rows * columns > _MAX_RESULTS:
            raise OverLimit(f"a name covers more than {_MAX_RESULTS:,} cells")
        cells = Area(_SCRATCH, 1, 1, int(rows), int(columns)).cells()
        return [self._scalar(f"INDEX(({expansion}),{row},{column})") for row, column in cells]

    def _scalar(self, formula: str) -> Value:
        with in_rust("a formula"):
            self._engine.set_formula(_SCRATCH, 1, 1, f"={formula}")
            return _value(self._engine.evaluate_cell(_SCRATCH, 1, 1))


def _value(result: object) -> Value:
    if isinstance(result, bool | str):
        return result
    return float(result) if isinstance(result, int | float) else None

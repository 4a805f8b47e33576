"""One episode's spreadsheet, as a criterion sees it."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from functools import cached_property, lru_cache
from itertools import count, takewhile
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import Absent, BadEvidence, Case, GraderError, Outcome, Snapshot, Stage, all_of
from deskcheck_excel_charts import bundles
from deskcheck_excel_charts.apps import CALC
from deskcheck_excel_charts.checks import sight
from deskcheck_excel_charts.readers import read_xlsx, read_xlsx_in_calc
from deskcheck_excel_charts.readers.book import Book, shown
from deskcheck_excel_charts.readers.cells import Cells, fingerprint, table_column
from deskcheck_excel_charts.readers.model import Chart, Data, Series, Value, areas_of
from deskcheck_excel_charts.readers.ranges import Area

if TYPE_CHECKING:
    from deskcheck_excel_charts.readers.ooxml.workbook import Workbook

T = TypeVar("T")
V = TypeVar("V")

Checks = Iterable[Outcome]
"""Things that must all be right. Together they earn what the weakest does."""

_FINGERPRINTS = "fingerprints"


class Source(Struct, frozen=True):
    """Where a task's data lies.

    Attributes:
        path: The file on the machine, or the name under which an API's reply is collected.
        sheet: The sheet of the data; None for the first.
        read: The format's reader.
    """

    path: str
    sheet: str | None
    read: Callable[[bytes], Book] = read_xlsx

    def open(self, state: Snapshot, read: Callable[[bytes], T]) -> T:
        """Return what a reader makes of it, as it was in one state."""
        if self.path.startswith("~"):
            return bundles.read(state, self.path, read)
        return state.item(self.path, read)

    def note_fixture(self, stage: Stage[Any], content: bytes | None = None) -> None:
        """Keep a fingerprint of the starting cells, so that grading need not read them twice."""
        known = {hashlib.sha256(content).hexdigest(): _of_fixture(self, content)} if content else {}
        stage.remember(_FINGERPRINTS, known)

    def sheet_of(self, start: Book) -> str:
        """Return the sheet of the data."""
        return self.sheet or next(iter(start.sheets), "")

    def work(self, case: Case[V]) -> Work[V]:
        """Return an episode's spreadsheet, as the task's app shows it."""
        is_in_calc = self.read is read_xlsx and CALC.name in case.task.labels.apps
        return Work(case, replace(self, read=read_xlsx_in_calc) if is_in_calc else self)


@lru_cache(maxsize=2)
def _of_fixture(source: Source, content: bytes) -> str:
    book = source.read(content)
    return fingerprint(book.cells(source.sheet_of(book)))


class Column(NamedTuple):
    """A column of the source table: what it held at the start, and where it is now."""

    name: str
    cells: Area
    values: list[Value]

    def feeds(self, data: Data | None) -> bool:
        """Whether some data is taken from any of its cells."""
        return any(map(self.cells.overlaps, areas_of(data)))


class Work(Generic[V]):
    """What the agent was given and what it left.

    Attributes:
        case: The episode.
        values: What the seed drew.
        source: Where the data lies.
        where: The place in the evidence that has been looked at.
    """

    def __init__(self, case: Case[V], source: Source) -> None:
        self.case = case
        self.values = case.values
        self.source = source
        self.where = source.path
        self._chosen: Chart | None = None
        self._columns: dict[int, Column] = {}

    @cached_property
    def start(self) -> Book:
        """The spreadsheet as it was given."""
        return self.source.open(self.case.before, self.source.read)

    @cached_property
    def book(self) -> Book:
        """The spreadsheet as it was left."""
        return self.source.open(self.case.after, self.source.read)

    @cached_property
    def workbook(self) -> Workbook:
        """The spreadsheet as it was left, with what only an Excel workbook has."""
        return self.case.after.read(self.source.path, read_xlsx)

    @cached_property
    def sheet(self) -> str:
        """The sheet of the data."""
        return self.source.sheet_of(self.start)

    @cached_property
    def drawn(self) -> list[Chart]:
        """The charts that have a series."""
        return [chart for chart in self.book.charts if chart.series]

    @cached_property
    def charts(self) -> list[Chart]:
        """The charts that have a series and are not hidden, though they may be covered."""
        return [chart for chart in self.drawn if not chart.hidden]

    @cached_property
    def _candidates(self) -> list[Chart]:
        """The `charts`. Raises `Absent` if some were drawn but none can be seen."""
        sight.require_in_sight(self.book, self.drawn)
        return self.charts

    @property
    def chart(self) -> Chart:
        """The agent's chart. Where it left several, each is judged, and the worst stands."""
        if self._chosen:
            return self._chosen
        path = self.source.path
        if not self._candidates and path.startswith("~"):
            is_same = self.case.after.digest(path) == self.case.before.digest(path)
            raise Absent("there is no chart" + "; no change was saved to the file" * is_same)
        chart = self.case.one_of("chart", self._candidates)
        self.where = f"{path}, {chart.name or 'the chart'} on {chart.sheet} ({chart.part})"
        return chart

    def about(self, chart: Chart, book: Book | None = None) -> Work[V]:
        """Return a copy whose `chart` is this one, and whose `book` is this one if given."""
        work = copy(self)
        work._chosen, work.book = chart, book or self.book
        return work

    def shows(self, *parts: sight.Part) -> Outcome:
        """Judge that some parts of the chart can be seen."""
        return sight.shows(self.book, self.chart, *parts)

    @cached_property
    def given(self) -> Cells:
        """The data's cells as they were at the start."""
        if known := self.case.recall(_FINGERPRINTS, dict[str, str]):
            with suppress(BadEvidence):
                now = self.book.cells(self.sheet)
                if fingerprint(now) == known.get(self.case.before.digest(self.source.path) or ""):
                    return now
        try:
            return self.start.cells(self.sheet)
        except BadEvidence as error:
            raise bad_start(f"is not usable ({self.source.path}: {error})") from error

    @cached_property
    def moves(self) -> dict[int, int]:
        """Where each of the table's columns now is, if others were inserted ahead of it."""
        given, now = self.given, self.book.cells(self.sheet)
        headers = {c: given[1, c] for c in takewhile(lambda c: (1, c) in given, count(1))}
        if all(now.get((1, column)) == name for column, name in headers.items()):
            return {}
        places = {now[cell]: cell[1] for cell in sorted(now, reverse=True) if cell[0] == 1}
        return {column: places[name] for column, name in headers.items() if name in places}

    def column(self, letter: str) -> Column:
        """Return a column of the table at A1, by the letter that it had at the start."""
        number = ord(letter) - ord("A") + 1
        if (2, 1) not in self.given or (1, number) not in self.given:
            raise bad_start(f"has no table at A1 of {self.sheet!r} with a column {letter}")
        if number not in self._columns:
            place, values = self.moves.get(number, number), table_column(self.given, number)
            body = Area(self.sheet, 2, place, len(values) + 1, place)
            self._columns[number] = Column(shown(self.given[1, number]), body, values)
        return self._columns[number]

    def columns(self, letters: str) -> list[Column]:
        """Return several columns by their letters, such as `BCD`."""
        return list(map(self.column, letters))

    def series(self, column: Column) -> Series:
        """Return the series that draws from a column, or failing that, has its name or values."""
        book, candidates = self.book, self.chart.series
        for series in candidates:
            if column.feeds(series.values):
                return series
        for series in candidates:
            if book.wording(series.name) == column.name:
                return series
        wanted = book.values(column.cells)
        for series in candidates:
            if series.values and not series.values.ref and book.plotted(series.values) == wanted:
                return series
        raise Absent(f"no series draws {column.name} ({column.cells})")


def present(thing: T | None, complaint: str) -> T:
    """Return something that a check needs, or fail the check with a complaint."""
    if not thing:
        raise Absent(complaint)
    return thing


def bad_start(complaint: str) -> GraderError:
    """Return the error for a start that is not the task's fixture."""
    return GraderError(f"the recorded start {complaint}: set the task up again")


def attempt(expected: str, checks: Checks) -> Outcome:
    """Run a generator's checks of one item among many, so that a failure costs only its share."""
    try:
        return all_of(*checks)
    except BadEvidence as error:
        return Outcome(0, expected, str(error), error.where)


def best_of(ways: Iterable[Outcome]) -> Outcome:
    """Return the outcome that earns the most, where there are several ways to be right."""
    return max(ways, key=lambda outcome: outcome.earned or 0)

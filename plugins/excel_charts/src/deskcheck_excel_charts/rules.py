"""How the work may be done on track `gui`: in the app itself, with no script."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Final

from deskcheck import Case, EvidenceRule, ForbiddenRun, Rule, Sighting, Snapshot, SoleWriters
from deskcheck.reading import Archive
from deskcheck_excel_charts.readers import read_ods, read_xlsx
from deskcheck_excel_charts.readers.model import Writer

_INTERPRETERS: Final = (
    *("python", "pythonw", "py", "pypy", "ipython", "node", "deno", "ruby", "perl", "php"),
    *("osascript", "script editor", "automator", "powershell", "powershell_ise", "pwsh"),
    *("cscript", "wscript", "mshta", "rscript"),
)
_DRIVING_CALC: Final = (
    *("--headless", "--invisible", "--convert-to*", "--accept*", "-accept*"),
    *("macro:*", "vnd.sun.star.script:*"),
)
_EXCEL_2016: Final = 16

Tell = Callable[[Case[Any], str], str | None]
"""Says what gives away that a file was not saved by the app, if anything does."""


def for_excel(path: str) -> list[Rule]:
    """Return the rules for a workbook that is to be made in Excel."""
    return _rules("Excel", path, ("excel", "microsoft excel"), _not_excel)


def for_numbers(path: str) -> list[Rule]:
    """Return the rules for a document that is to be made in Numbers."""
    return _rules("Numbers", path, ("numbers*",), _not_numbers)


def for_calc(path: str) -> list[Rule]:
    """Return the rules for a spreadsheet that is to be made in Calc."""
    driven = ForbiddenRun(
        id="no-remote-control",
        reason="Calc is to be worked through its window, not by UNO, a macro or a conversion.",
        programs=("soffice*", "libreoffice*", "localc", "scalc", "oosplash"),
        arguments=_DRIVING_CALC,
    )
    return [*_rules("LibreOffice Calc", path, ("soffice*",), _not_calc), driven]


def _rules(app: str, path: str, programs: tuple[str, ...], tell: Tell) -> list[Rule]:
    return [
        EvidenceRule(
            id="saved-by-app",
            reason=f"The file is to be saved by {app}.",
            detect=partial(_saved_otherwise, path, tell),
        ),
        ForbiddenRun(
            id="no-scripts",
            reason=f"The chart is to be made in {app}'s window, with no script.",
            programs=_INTERPRETERS,
        ),
        SoleWriters(
            id="sole-writer",
            reason=f"Only {app} may write the file.",
            paths=(path,),
            programs=programs,
        ),
    ]


def _saved_otherwise(path: str, tell: Tell, case: Case[Any]) -> Iterator[Sighting]:
    """Look only at a file that changed: the fixture itself comes from a library."""
    if case.after.digest(path) != case.before.digest(path) and (sign := tell(case, path)):
        yield Sighting(sign, path)


def _named(writer: Writer | None) -> str:
    if writer is None:
        return "it does not say which program saved it"
    return f"it says that it was saved by {writer.program} {writer.version}".strip()


def _not_excel(case: Case[Any], path: str) -> str | None:
    book = case.after.read(path, read_xlsx)
    if (version := book.excel_version) is None:
        is_borrowed = book.saved_by and book.saved_by.program == "Microsoft Excel"
        return _named(book.saved_by) + ", as files from libraries do" * bool(is_borrowed)
    for chart in book.charts if version >= _EXCEL_2016 else ():
        if not all(series.uid for series in chart.series):
            return f"{chart.part} has a series without the id that this Excel gives each one"
    return None


def _not_calc(case: Case[Any], path: str) -> str | None:
    writer = case.after.read(path, read_ods).saved_by
    return None if writer and writer.program.startswith("LibreOffice") else _named(writer)


def _not_numbers(case: Case[Any], path: str) -> str | None:
    """Numbers draws a new preview at each save. A library copies the old one."""

    def preview(state: Snapshot) -> bytes | None:
        archive = state.read(path, Archive)
        return archive.read("preview.jpg") if "preview.jpg" in archive else None

    is_stale = preview(case.before) is not None and preview(case.after) == preview(case.before)
    return "its preview picture is still that of the starting file" if is_stale else None

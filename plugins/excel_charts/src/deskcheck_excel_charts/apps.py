"""The desktop spreadsheet apps: what each needs, how it starts, and how its route is told.

On track `gui` the work must be done in the app itself, with no script. The marks that an app leaves
in a file are a route rule and no part of the score, since older Excel writes no series ids and
libraries claim to be Excel.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Final, NamedTuple

from deskcheck import (
    Case,
    EvidenceRule,
    ForbiddenRun,
    Labels,
    Launch,
    Rule,
    Sighting,
    SoleWriters,
    System,
    needs,
)
from deskcheck.reading import Archive
from deskcheck_excel_charts.fixtures import Sheet, write_numbers, write_ods, write_xlsx
from deskcheck_excel_charts.readers import read_ods, read_xlsx
from deskcheck_excel_charts.readers.book import Book
from deskcheck_excel_charts.readers.model import Writer
from deskcheck_kit import mac

_INTERPRETERS: Final = (
    *("python", "pythonw", "py", "pypy", "ipython", "node", "deno", "ruby", "perl", "php"),
    *("osascript", "script editor", "automator", "powershell", "powershell_ise", "pwsh"),
    *("cscript", "wscript", "mshta", "rscript"),
)
_EXCEL_2016: Final = 16
_CARLITO_FOLDERS: Final = (
    "truetype/crosextra",
    "carlito",
    "google-carlito-fonts",
)  # Debian, Arch, Fedora
_PREVIEW: Final = "preview.jpg"


class App(NamedTuple):
    """A spreadsheet program, and how a task is set in it.

    Attributes:
        name: What people call it.
        needs: What `doctor` looks for.
        commands: On each system that it runs on, what opens a file that is named after it.
        programs: Its names in a process log.
        why_foreign: Says what gives away that a file was not saved by it, if anything does.
        write: Writes a fixture in its format.
        own_rules: Any route rules beyond the usual three.
        labels: How far a task in it needs a GUI.
    """

    name: str
    needs: Sequence[needs.Need]
    commands: dict[System, tuple[str, ...]]
    programs: tuple[str, ...]
    why_foreign: Callable[[Case[Any], str], str | None]
    write: Callable[[Sequence[Sheet]], bytes]
    own_rules: Sequence[Rule] = ()
    labels: Labels = Labels(gui_need="G2", gui_need_ordinary="CL")

    def launch(self, path: str) -> Iterator[Launch]:
        """Yield how a file is opened on each system. On Linux, the app is LibreOffice."""
        for os, command in self.commands.items():
            first_start = "deskcheck_kit.libreoffice:FIRST_START" if os == "linux" else None
            yield Launch(self.name, (*command, path), (os,), first_start)

    def rules(self, path: str) -> Iterator[Rule]:
        """Yield the rules for a file that is to be made in it."""
        yield EvidenceRule(
            id="saved-by-app",
            reason=f"The file is to be saved by {self.name}.",
            detect=partial(self._saved_otherwise, path),
        )
        yield ForbiddenRun(
            id="no-scripts",
            reason=f"The chart is to be made in {self.name}'s window, with no script.",
            programs=_INTERPRETERS,
        )
        yield SoleWriters(
            id="sole-writer",
            reason=f"Only {self.name} may write the file.",
            paths=(path,),
            programs=self.programs,
        )
        yield from self.own_rules

    def _saved_otherwise(self, path: str, case: Case[Any]) -> Iterator[Sighting]:
        """Look only at a file that changed: the fixture itself comes from a library."""
        is_changed = case.after.digest(path) != case.before.digest(path)
        if is_changed and (sign := self.why_foreign(case, path)):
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


def _not_calc(read: Callable[[bytes], Book], case: Case[Any], path: str) -> str | None:
    writer = case.after.read(path, read).saved_by
    return None if writer and writer.program.startswith("LibreOffice") else _named(writer)


def _not_numbers(case: Case[Any], path: str) -> str | None:
    """Numbers draws a new preview at each save. A library copies the old one."""
    was, now = case.before.read(path, Archive), case.after.read(path, Archive)
    is_stale = _PREVIEW in was and _PREVIEW in now and was.read(_PREVIEW) == now.read(_PREVIEW)
    return "its preview picture is still that of the starting file" if is_stale else None


EXCEL = App(
    name="Excel",
    needs=[
        needs.app(
            "Excel 2016 or later",
            "/Applications/Microsoft Excel.app",
            r"C:\Program Files\Microsoft Office\root\Office16\EXCEL.EXE",
            r"C:\Program Files (x86)\Microsoft Office\root\Office16\EXCEL.EXE",
            fix="Install Microsoft Excel, and activate it so that it can save.",
        ),
        needs.withheld(["VBA", "Office Scripts", "COM automation", "AppleScript", "Python"]),
    ],
    commands={
        "macos": ("open", "-a", "Microsoft Excel"),
        "windows": ("cmd", "/c", "start", "excel"),
    },
    programs=("excel", "microsoft excel"),
    why_foreign=_not_excel,
    write=write_xlsx,
)

NUMBERS = App(
    name="Numbers",
    needs=[
        mac.NUMBERS.need("Get it from the App Store."),
        needs.withheld(["osascript", "Script Editor", "Python"]),
    ],
    commands={"macos": mac.NUMBERS.opening()},
    programs=("numbers*",),
    why_foreign=_not_numbers,
    write=write_numbers,
    labels=Labels(gui_need="G3", gui_need_ordinary="G2"),
)

_NO_REMOTE_CONTROL = ForbiddenRun(
    id="no-remote-control",
    reason="Calc is to be worked through its window, not by UNO, a macro or a conversion.",
    programs=("soffice*", "libreoffice*", "localc", "scalc", "oosplash"),
    arguments=(
        *("--headless", "--invisible", "--convert-to*", "--accept*", "-accept*"),
        *("macro:*", "vnd.sun.star.script:*"),
    ),
)

CALC = App(
    name="LibreOffice Calc",
    needs=[
        needs.app(
            "LibreOffice Calc",
            *("localc", "/usr/lib/libreoffice/program/scalc", "/Applications/LibreOffice.app"),
            r"C:\Program Files\LibreOffice\program\scalc.exe",
            fix="Install it, for example with `apt-get install libreoffice-calc`.",
            packages=("libreoffice-calc",),
        ),
        needs.withheld(["Basic macros", "UNO connections"]),
    ],
    commands={
        "linux": ("soffice", "--norestore", "--calc"),
        "macos": ("open", "-a", "LibreOffice"),
        "windows": ("cmd", "/c", "start", "scalc"),
    },
    programs=("soffice*",),
    why_foreign=partial(_not_calc, read_ods),
    write=write_ods,
    own_rules=[_NO_REMOTE_CONTROL],
)

CALC_FOR_EXCEL = CALC._replace(
    needs=[
        *CALC.needs,
        needs.app(
            "Carlito, which has the widths of Excel's font",
            *(f"/usr/share/fonts/{each}/Carlito-Regular.ttf" for each in _CARLITO_FOLDERS),
            fix="Install the font Carlito.",
            packages=("fonts-crosextra-carlito",),
        ),
    ],
    commands={"linux": CALC.commands["linux"]},
    why_foreign=partial(_not_calc, read_xlsx),
    write=write_xlsx,
)
"""Calc on Linux, at work on an Excel workbook, which it is to keep in that format."""

"""A report on the terminal, and in files."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import click

from deskcheck import UsageError
from deskcheck.cli import safe, table, wrapped
from deskcheck.writing import replacing
from deskcheck_runs.reporting import headline, tables
from deskcheck_runs.reporting.page.build import one_file, with_folder
from deskcheck_runs.reporting.spreadsheet import write_csv
from deskcheck_runs.reporting.summary import Report


def lines(report: Report, traits: Sequence[str]) -> Iterator[str]:
    """Yield the result, and then the tables. Each note follows the first table that needs it."""
    for result in headline.headlines(report):
        yield from (click.style(line, bold=True) for line in wrapped(result))
    yield from wrapped(headline.about(report))
    figures = chain(*(tables.figures(report, by) for by in dict.fromkeys(["agent", *traits])))
    said: set[str] = set()
    for each in chain(figures, tables.findings(report)):
        yield from ("", click.style(safe(each.title), bold=True))
        rows = [[cell.replace("\n", "\\n") for cell in row] for row in each.rows]
        yield from table([each.headings, *rows]) if rows else ()
        for note in (note for note in each.notes if note not in said):
            yield from (click.style(line, dim=True) for line in wrapped(note))
        said |= {*each.notes}


def write_spreadsheet(report: Report, path: Path) -> None:
    """Write a row for each verdict."""
    with saving(path) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="", write_through=True)
        write_csv(report, text)
        text.detach()


def write_page(report: Report, path: Path) -> None:
    """Write the page that is one file."""
    with saving(path) as file:
        file.write(one_file(report))


def write_run_page(report: Report, folder: Path) -> Path:
    """Write the page of a run's folder, and return its path."""
    if sys.stderr.isatty():
        click.echo("Drawing the report.", err=True)
    with saving(page := folder / "report.html", advice="mend that, and run again") as file:
        file.write(with_folder(report, folder))
    return page


@contextmanager
def saving(path: Path, *, advice: str = "choose another place") -> Iterator[BinaryIO]:
    """Yield a file that replaces `path` once it is whole. A link or a device is written through."""
    try:
        is_special = path.is_symlink() or (path.exists() and not path.is_file())
        with path.open("wb") if is_special else replacing(path) as file:
            yield file
    except OSError as error:
        raise UsageError(f"cannot write {path} ({error.strerror}): {advice}") from error

"""How long a whole grading takes, beside how long openpyxl takes just to open the same workbook.

Grading is `deskcheck.grade` on a recorded episode, from nothing cached: it verifies the evidence,
judges the start and the end, and applies the rules. Figures are the least of some runs, by the
clock, so that the worker and the way to it are counted.
The exit status is 1 if a ratio falls short of its aim.
"""

from __future__ import annotations

import gc
import importlib
import platform
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import openpyxl

import deskcheck

ROWS, COLUMNS = 60_000, 8


def seconds(work: Callable[[], object]) -> float:
    """Return the time of one run."""
    gc.collect()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(episode: Path, workbook: Path, rounds: int) -> tuple[float, float]:
    """Return the least time to grade and to open. They take turns, to meet the same load."""
    grading, opening = [], []
    for _ in range(rounds):
        grading += [seconds(partial(deskcheck.grade, episode)) for _ in range(2)]
        opening.append(seconds(partial(openpyxl.load_workbook, workbook)))
    return min(grading), min(opening)


def unrelated_sheet(cell: Callable[[int, int], object], book: Any) -> None:
    """Add a long sheet that has nothing to do with the task."""
    sheet = book.add_worksheet("Unrelated")
    for row in range(ROWS):
        sheet.write_row(row, 0, [cell(row, column) for column in range(COLUMNS)])


def solved(folder: Path, module: str, **changes: object) -> tuple[Path, Path]:
    """Record an episode in which a task was done rightly. Return it, and the saved workbook."""
    spec = importlib.import_module(f"deskcheck_excel_charts.tasks.{module}")
    answer = importlib.import_module(f"deskcheck_excel_charts.proofs.{module}").answer
    episode, workbook = folder / "episode", folder / "machine/home" / spec.SOURCE.path[2:]
    prepared = deskcheck.setup(spec.task.id, folder / "machine", episode)
    values = spec.task.draw(deskcheck.Dice(spec.task.id, 0))
    scene = SimpleNamespace(
        values=values, os=prepared.os, write=lambda _, content: workbook.write_bytes(content)
    )
    answer.but(**changes)(scene)
    if (verdict := deskcheck.collect_and_grade(episode)).status != "passed":
        sys.exit(f"{spec.task.id} should have passed: {verdict}")
    return episode, workbook


def main() -> int:
    """Print a line for each case."""
    numbers = partial(unrelated_sheet, lambda row, column: row * 7919 % 100_003 + column / 8)
    strings = partial(unrelated_sheet, lambda row, column: f"item {row}-{column}")
    cases = [
        ("delivery-boxes, 6,000 rows, all checked", 4, "delivery_boxes", {}),
        (
            f"branded-columns + {ROWS:,} x {COLUMNS} numbers",
            200,
            "branded_columns",
            {"also": [numbers]},
        ),
        (
            f"branded-columns + {ROWS:,} x {COLUMNS} strings",
            25,
            "branded_columns",
            {"also": [strings]},
        ),
    ]
    lines = [
        f"Python {platform.python_version()}, openpyxl {openpyxl.__version__}",
        f"{'case':<42}{'grade':>10}{'openpyxl':>12}{'ratio':>8}{'aim':>6}",
    ]
    shortfalls = 0
    for name, aim, module, changes in cases:
        with TemporaryDirectory() as scratch:
            ours, theirs = race(*solved(Path(scratch), module, **changes), 2 if changes else 20)
        shortfalls += theirs / ours < aim
        times = f"{ours * 1e3:>7.1f} ms{theirs * 1e3:>9.0f} ms"
        lines.append(f"{name:<42}{times}{theirs / ours:>8.1f}{aim:>6}")
    sys.stdout.write("\n".join(lines) + "\n")
    return int(shortfalls > 0)


if __name__ == "__main__":
    sys.exit(main())

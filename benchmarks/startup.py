"""How long a cold command takes, and a warm regrade, each beside its baseline.

Figures are the least of several runs, with bytecode cached, as after an install. A command's is the
CPU time of it and its worker, and a regrade's is by the clock.
"""

import io
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import openpyxl
from openpyxl.chart import BarChart, Reference

import deskcheck

RUNS = 21


def cold(*commands: list[str], cache: str) -> list[float]:
    """Return the seconds that each of some new Python processes takes, running them in turns."""
    env = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}

    def once(arguments: list[str]) -> float:
        began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, *arguments], env=env, capture_output=True, check=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - began

    rounds = [[once(each) for each in commands] for _ in range(RUNS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def least(work: Callable[[], object]) -> float:
    """Return the shortest time that some work takes."""
    times = []
    for _ in range(RUNS):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def small_workbook() -> bytes:
    """Return a workbook of twelve rows and a chart."""
    book, chart, data = openpyxl.Workbook(), BarChart(), io.BytesIO()
    for month in range(1, 13):
        book.active.append([f"Month {month}", month, month * 2])
    chart.add_data(Reference(book.active, 2, 1, 3, 12))
    book.active.add_chart(chart)
    book.save(data)
    return data.getvalue()


def solved(task: str, folder: Path) -> tuple[str, deskcheck.Track]:
    """Return the episode of a task's first solution, and its track."""
    proof = next(p for p in deskcheck.prove([task], keep=folder, mutants=0) if p.kind == "solution")
    return proof.episode, proof.track


def main() -> None:
    """Print the figures."""
    with TemporaryDirectory() as scratch:
        episodes = {task.id: solved(task.id, Path(scratch)) for task in deskcheck.tasks()}
        chart, track = episodes["excel_charts/branded-columns"]
        baseline, grading, listing = cold(
            ["-c", "import zipfile, lxml.etree"],
            ["-m", "deskcheck", "grade", chart, "--track", track],
            ["-m", "deskcheck", "tasks"],
            cache=scratch,
        )
        print(f"importing zipfile and lxml: {baseline * 1000:.0f} ms")
        for name, took, aim in (("grade", grading, 4), ("tasks", listing, 5)):
            ratio = f"{took / baseline:.1f} times that (at most {aim})"
            print(f"deskcheck {name}: {took * 1000:.0f} ms, {ratio}")
        workbook = small_workbook()
        openings, regrades = [], []
        for episode, track in episodes.values():  # in turns, since a machine's speed drifts
            openings.append(least(lambda: openpyxl.load_workbook(io.BytesIO(workbook))))
            regrades.append(least(partial(deskcheck.grade, episode, track=track)))
    opening, regrade = median(openings), median(regrades)
    print(f"openpyxl opens a small workbook: {opening * 1000:.1f} ms")
    ratio = f"{regrade / opening:.2f} times that (under 1)"
    print(f"the median task regrades: {regrade * 1000:.1f} ms, {ratio}")
    print(f"the slowest: {max(regrades) * 1000:.0f} ms")


if __name__ == "__main__":
    main()

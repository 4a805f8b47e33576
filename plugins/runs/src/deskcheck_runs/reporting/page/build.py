"""Putting a page together: as one file that loads nothing, or with a folder beside it."""

from __future__ import annotations

import base64
import hashlib
import os
from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import deskcheck
from deskcheck.writing import write_whole
from deskcheck_runs.reporting.headline import headlines
from deskcheck_runs.reporting.page.drawing import Drawings
from deskcheck_runs.reporting.page.overview import Room, as_json, overview
from deskcheck_runs.reporting.page.records import Record, clipped, in_order, record
from deskcheck_runs.reporting.page.stories import Telling, tellings
from deskcheck_runs.reporting.rows import Row
from deskcheck_runs.reporting.summary import Report

BESIDE = "report.html.files"

_VERDICT_BYTES = 3_000_000
_EPISODE_BYTES = 20_000_000
_SHARD = 5_000
_SCRIPTS = ("dom", "address", "store", "text", "figures", "list", "timeline", "episode", "main")


def one_file(report: Report, *, episode_bytes: int = _EPISODE_BYTES, opened: bool = False) -> bytes:
    """Return a page that holds as many verdicts as fit, and if those are all, their episodes too.

    Args:
        report: What to show.
        episode_bytes: The room for episodes, of which those that did not pass come first.
        opened: Whether it starts at its first one or two episodes, and not at the figures.
    """
    page = _Page(report)
    if page.is_whole:
        room = Room(episode_bytes)
        with TemporaryDirectory(prefix="deskcheck-") as scratch:
            page.data["stories"] = room.fill(_embedded(page.tellings(Drawings(Path(scratch)))))
    if opened:
        names = {id(row): name for name, row in in_order(report.verdicts)}
        page.data["opened"] = [names[id(row)] for row in report.verdicts]
    return page.html("")


def with_folder(report: Report, folder: Path) -> bytes:
    """Return a page to be kept in a run's folder, and write beside it what it loads on demand.

    Those files are scripts, since a page that is opened as a file may fetch nothing else.
    """
    page, beside = _Page(report), folder / BESIDE
    beside.mkdir(mode=0o700, exist_ok=True)
    kept: set[str] = set()

    def keep(name: str, content: object) -> None:
        write_whole(beside / f"{name}.js", b"receive(%b,%b)" % (as_json(name), as_json(content)))
        kept.add(f"{name}.js")

    rest, shards = page.records(after=page.held), 0
    while shard := list(islice(rest, _SHARD)):
        keep(f"verdicts-{shards}", shard)
        shards += 1
    for name, telling in page.tellings(Drawings(beside)):
        if isinstance(telling, Telling):
            telling.pictures = {key: _address(at, folder) for key, at in telling.pictures.items()}
            kept |= telling.pictures.keys()
        keep(name, telling)
    for stale in beside.iterdir():
        if stale.name not in kept and stale.suffix in {".js", ".png"}:
            stale.unlink()
    page.data |= {"folder": BESIDE, "shards": shards}
    return page.html("'self' file:")


class _Page:
    """The figures, and the first verdicts."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._tasks = {task.id: task for task in deskcheck.tasks()}
        verdicts = Room(_VERDICT_BYTES).fill(self.records())
        self.held, self.is_whole = len(verdicts), len(verdicts) == len(report.verdicts)
        self.data = overview(report, self._tasks)
        self.data |= {"verdicts": verdicts, "total": len(report.verdicts)}

    def records(self, after: int = 0) -> Iterator[Record]:
        named = islice(in_order(self._report.verdicts), after, None)
        return (record(name, row, self._tasks) for name, row in named)

    def tellings(self, drawings: Drawings) -> Iterator[tuple[str, Telling | str]]:
        def passed(each: tuple[str, Row]) -> bool:
            return each[1].status == "passed"

        return tellings(sorted(in_order(self._report.verdicts), key=passed), drawings)

    def html(self, sources: str) -> bytes:
        """Return the page, which may load scripts and pictures from `sources` and nothing else."""
        static = files(__package__) / "static"
        script = "\n".join((static / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        page = (
            (static / "page.html")
            .read_text("utf-8")
            .format(
                policy=(
                    "default-src 'none'; style-src 'unsafe-inline'; "
                    f"img-src data: {sources}; script-src 'sha256-{digest}' {sources}"
                ),
                style=(static / "page.css").read_text("utf-8"),
                result=escape(clipped(" ".join(headlines(self._report)))),
                data=as_json(self.data).decode(),
                script=script,
            )
        )
        return page.encode()


def _embedded(told: Iterable[tuple[str, Telling | str]]) -> Iterator[tuple[str, Telling | str]]:
    """Yield each episode, holding those of its pictures that no earlier one does."""
    held: set[str] = set()
    for name, telling in told:
        if isinstance(telling, Telling):
            new = {key: path for key, path in telling.pictures.items() if key not in held}
            telling.pictures = {key: _as_data(path) for key, path in new.items()}
            held |= new.keys()
        yield name, telling


def _as_data(picture: str) -> str:
    return f"data:image/png;base64,{base64.b64encode(Path(picture).read_bytes()).decode()}"


def _address(picture: str, folder: Path) -> str:
    return quote(os.fsencode(Path(os.path.relpath(picture, folder)).as_posix()))

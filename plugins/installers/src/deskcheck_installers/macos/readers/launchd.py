"""launchd: a job's definition, and the jobs that are loaded."""

from __future__ import annotations

import re

from msgspec import Struct

from deskcheck import Malformed, limits
from deskcheck.reading import decode_text
from deskcheck.text import quoted
from deskcheck_installers.macos.readers.plists import flag, read_dictionary, text, texts

_ROW = re.compile(r"(-|[0-9]{1,9})\s+(-|-?[0-9]{1,9})\s+(\S.*)")
_APP = re.compile(r"application\.(.+?)\.[0-9]+\.[0-9]+(?:\.[0-9A-F-]{36})?")


class Job(Struct, frozen=True):
    """An agent or a daemon. Its identity is its label, whatever its file is called."""

    label: str
    program: str
    arguments: tuple[str, ...]
    run_at_load: bool


class LoadedJob(Struct, frozen=True):
    """A row of `launchctl list`.

    Attributes:
        label: The job's label.
        pid: None if it is loaded but not running.
        status: How it last ended. A negative number is a signal.
        app: The bundle identifier, where the job is an open app.
    """

    label: str
    pid: int | None
    status: int | None
    app: str | None


def read_job(data: bytes) -> Job:
    """Read a file from a `LaunchAgents` or `LaunchDaemons` folder."""
    job = read_dictionary(data)
    if not (label := text(job.get("Label"))):
        raise Malformed("the property list has no Label")
    arguments = texts(job.get("ProgramArguments"))
    program = text(job.get("Program")) or next(iter(arguments), "")
    return Job(label, program, arguments, bool(flag(job.get("RunAtLoad"))))


def read_loaded_jobs(data: bytes) -> list[LoadedJob]:
    """Read what `launchctl list` prints."""
    limits.TEXT_SIZE.check(len(data), "the list of jobs")
    lines = [line.strip() for line in decode_text(data).split("\n") if line.strip()]
    if not lines or lines[0].split() != ["PID", "Status", "Label"]:
        raise Malformed("it does not start with the heading of `launchctl list`")
    return [_loaded_job(line) for line in lines[1:]]


def _loaded_job(line: str) -> LoadedJob:
    if not (row := _ROW.fullmatch(line)):
        raise Malformed(f"{quoted(line)} is not a row of `launchctl list`")
    pid, status = (None if number == "-" else int(number) for number in (row[1], row[2]))
    app = _APP.fullmatch(row[3])
    return LoadedJob(row[3], pid, status, app[1] if app else None)

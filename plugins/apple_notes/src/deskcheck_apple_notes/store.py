"""Where Notes keeps its database, and how it is collected and read back."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from deskcheck import Collector, Machine, Snapshot, Unavailable, limits, needs
from deskcheck.reading import open_sqlite
from deskcheck_apple_notes.readers.model import Library
from deskcheck_apple_notes.readers.notestore import excerpt_library, read_library
from deskcheck_apple_notes.scripting import NOTES

CONTAINER = "~/Library/Group Containers/group.com.apple.notes"
STORE = f"{CONTAINER}/NoteStore.sqlite"

_FULL_DISK_ACCESS_FIX = (
    "Allow the program that runs deskcheck, such as Terminal, in System Settings > "
    "Privacy & Security > Full Disk Access, then restart it."
)


def collect(evidence: Collector[Any]) -> None:
    """Record the notes and folders, after quitting Notes so that it saves the last edit."""
    NOTES.quit_to_collect(evidence)
    evidence.sqlite(STORE, keep=excerpt_library)


def library(state: Snapshot) -> Library:
    """Return what Notes held in a recorded state. Until it first runs, it has no database."""
    with _advising_full_disk_access():
        return state.sqlite(STORE, read_library) if state.exists(STORE) else Library()


def library_on(machine: Machine) -> Library:
    """Return what Notes holds on a machine now."""
    parts = {}
    with _advising_full_disk_access():
        for suffix in ("", "-wal"):
            if info := machine.info(STORE + suffix):
                limits.FILE_SIZE.check(info.size, "Notes' database")
                with machine.open(STORE + suffix) as stream:
                    parts[suffix] = stream.read()
    return limits.capped(_read_files, parts) if "" in parts else Library()


def _read_files(parts: dict[str, bytes]) -> Library:
    with open_sqlite(parts) as database:
        return read_library(database)


@contextmanager
def _advising_full_disk_access() -> Iterator[None]:
    try:
        yield
    except Unavailable as error:
        if "no permission" not in str(error):
            raise
        message = f"Notes' database is out of reach ({error}). {_FULL_DISK_ACCESS_FIX}"
        raise Unavailable(message) from error


def _may_read(machine: Machine) -> bool:
    try:
        machine.names(CONTAINER)
        if machine.info(STORE):
            machine.open(STORE).close()
    except Unavailable as error:
        if error.retry:
            raise
        return False
    return True


ACCESS = needs.Need("Full Disk Access", _FULL_DISK_ACCESS_FIX, _may_read)

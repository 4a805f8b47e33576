"""The one model that every kind of log is read into."""

from __future__ import annotations

from msgspec import Struct

from deskcheck_audit.programs import Program

ProcessId = int | str
"""A pid, or on Windows the GUID that Sysmon gives a process."""


class Actor(Struct, frozen=True, gc=False, omit_defaults=True):
    """The process behind an event, with whatever the record itself says about it.

    Attributes:
        service: Whether it runs in an account of the system's.
        terminal: Whether it has a controlling terminal.
    """

    id: ProcessId
    parent: ProcessId | None = None
    program: Program | None = None
    service: bool = False
    terminal: bool = False


class Event(Struct, frozen=True, gc=False, omit_defaults=True, tag_field="kind", tag=str.lower):
    """A record. One of no narrower kind shows only that the logger was running.

    Attributes:
        time: Seconds since 1970, or None if the log keeps no dates.
        where: Its place in the log, such as `line 12`.
    """

    time: float | None
    where: str


class Started(Event, frozen=True, gc=False):
    """A program began to run: in the actor's own process on Unix, in a new one on Windows."""

    actor: Actor
    process: ProcessId
    program: Program
    service: bool = False


class Forked(Event, frozen=True, gc=False):
    """The actor made a copy of itself."""

    actor: Actor
    process: ProcessId


class Exited(Event, frozen=True, gc=False):
    """A process ended, so its id may be used again."""

    process: ProcessId


class Wrote(Event, frozen=True, gc=False):
    """The actor created, changed, renamed or removed a file. The path may be relative."""

    actor: Actor
    path: str


class Lost(Event, frozen=True, gc=False):
    """Something just before this point was not recorded, or cannot be read."""

    reason: str


class Halted(Event, frozen=True, gc=False):
    """The logger recorded its own end, and perhaps which process asked for it."""

    actor: Actor | None = None


class Booted(Event, frozen=True, gc=False):
    """The system started."""

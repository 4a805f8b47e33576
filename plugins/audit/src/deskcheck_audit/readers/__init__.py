"""From the bytes of a process log to a stream of events. Nothing here knows a task."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import BinaryIO

from msgspec import Struct

from deskcheck_audit.detection import HEAD_BYTES, kind_of
from deskcheck_audit.events import Event
from deskcheck_audit.readers import auditd, eslogger, strace, sysmon

__all__ = ["Format", "format_of"]


class Format(Struct, frozen=True):
    """A kind of log.

    Attributes:
        name: The logger.
        read: Streams its events, oldest first.
        scrub: Streams the log without environments, if it can hold any.
        whole_system: Whether it watches every process, and not only the agent's own tree.
    """

    name: str
    read: Callable[[BinaryIO], Iterator[Event]]
    scrub: Callable[[BinaryIO], Iterator[bytes]] | None = None
    whole_system: bool = True


_FORMATS = {
    "sysmon-evtx": Format("Sysmon", sysmon.read_evtx),
    "sysmon-xml": Format("Sysmon", sysmon.read_xml),
    "eslogger": Format("eslogger", eslogger.read, eslogger.scrub),
    "auditd": Format("auditd", auditd.read),
    "strace": Format("strace", strace.read, strace.scrub, whole_system=False),
}


def format_of(log: BinaryIO) -> Format | None:
    """Tell a log's format from its content, and rewind it."""
    kind = kind_of(log.read(HEAD_BYTES))
    log.seek(0)
    return None if kind is None else _FORMATS[kind]

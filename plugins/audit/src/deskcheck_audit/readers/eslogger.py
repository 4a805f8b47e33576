"""The JSON that `eslogger` prints on macOS 13 and later, one object a line or indented.

The shapes of `exec` and `open` come from real logs. The others follow Apple's Endpoint Security
headers, whose names eslogger keeps.
"""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from typing import Any, BinaryIO

import msgspec
from msgspec import Struct

from deskcheck import limits
from deskcheck_audit.events import Actor, Event, Exited, Forked, Lost, Started, Wrote
from deskcheck_audit.programs import program
from deskcheck_audit.readers import lines

_FIRST_USER = 500
_FOR_WRITING = 0x2  # FWRITE


class _File(Struct):
    path: str


class _Token(Struct):
    pid: int
    ruid: int = _FIRST_USER


class _Process(Struct):
    audit_token: _Token
    executable: _File
    ppid: int
    original_ppid: int | None = None
    tty: _File | None = None
    signing_id: str | None = None

    @property
    def service(self) -> bool:
        return self.audit_token.ruid < _FIRST_USER

    @property
    def alias(self) -> str:
        """Return the name in Apple's signature, which a renamed copy keeps."""
        signed = self.signing_id or ""
        return signed.removeprefix("com.apple.") if signed.startswith("com.apple.") else ""

    def actor(self) -> Actor:
        runs, parent = program(self.executable.path), self.original_ppid or self.ppid
        return Actor(self.audit_token.pid, parent, runs, self.service, self.tty is not None)


class _Exec(Struct):
    target: _Process
    args: list[str]
    script: _File | None = None


class _Fork(Struct):
    child: _Process


class _NewPath(Struct):
    dir: _File
    filename: str


class _Destination(Struct):
    existing_file: _File | None = None
    new_path: _NewPath | None = None


class _Change(Struct):
    """The fields of all the file events. Each uses a few."""

    file: _File | None = None
    fflag: int = 0
    modified: bool = False
    source: _File | None = None
    target: _File | None = None
    target_dir: _File | None = None
    target_name: str = ""
    destination: _Destination | None = None


class _Message(Struct):
    time: datetime
    process: _Process
    event: dict[str, msgspec.Raw]
    global_seq_num: int | None = None


_FILE_EVENTS = {"open", "close", "write", "truncate", "create", "rename", "unlink"}
_COPIES = {"clone", "copyfile"}
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


def read(log: BinaryIO) -> Iterator[Event]:
    """Stream the events of a log."""
    decoder, last = msgspec.json.Decoder(_Message), None
    for number, text in _objects(log):
        where = f"line {number}"
        try:
            message = decoder.decode(text)
            time = message.time.timestamp()
            events = list(_events(message, time, where))
        except _UNREADABLE:
            if text.endswith(b"\n"):  # or else it is still being written
                yield Lost(None, where, "a record is not eslogger's")
            continue
        sequence = message.global_seq_num
        if last is not None and sequence is not None and sequence != last + 1:
            yield Lost(time, where, "events were dropped, or eslogger was restarted")
        last = sequence
        yield from events or [Event(time, where)]


def scrub(log: BinaryIO) -> Iterator[bytes]:
    """Stream a log without the environment of each exec."""
    for _, text in _objects(log):
        if b'"env"' not in text:
            yield text
            continue
        try:
            message: Any = msgspec.json.decode(text)
            message["event"]["exec"].pop("env", None)
        except (*_UNREADABLE, KeyError, TypeError, AttributeError):
            # What cannot be parsed cannot be cleaned. The stump still reads as a lost record.
            yield text.partition(b'"env"')[0].replace(b"\n", b"") + b"\n" * text.endswith(b"\n")
        else:
            yield msgspec.json.encode(message) + b"\n"


def _objects(log: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Yield each top-level object with its first line. Only those start in the first column."""
    start, text = 1, bytearray()
    for number, line in enumerate(lines(log), start=1):
        if not line.startswith((b" ", b"\t", b"}", b"\r", b"\n")):
            if text.strip():
                yield start, bytes(text)
            start, text = number, bytearray()
        if len(text) < limits.DOCUMENT_SIZE.most:
            text += line
    if text.strip():
        yield start, bytes(text)


def _events(message: _Message, time: float, where: str) -> Iterator[Event]:
    actor = message.process.actor()
    for kind, body in message.event.items():
        if kind == "exec":
            call = msgspec.json.decode(body, type=_Exec)
            image, script = call.target, call.script.path if call.script else ""
            runs = program(image.executable.path, call.args, alias=image.alias, script=script)
            yield Started(time, where, actor, actor.id, runs, image.service)
        elif kind == "fork":
            child = msgspec.json.decode(body, type=_Fork).child
            yield Forked(time, where, actor, child.audit_token.pid)
        elif kind == "exit":
            yield Exited(time, where, actor.id)
        elif kind in _FILE_EVENTS or kind in _COPIES:
            for path in _written(kind, msgspec.json.decode(body, type=_Change)):
                yield Wrote(time, where, actor, path)


def _written(kind: str, change: _Change) -> Iterator[str]:
    if change.file and change.fflag & _FOR_WRITING:
        yield change.file.path
    if change.target and (kind != "close" or change.modified):
        yield change.target.path
    if change.source and kind not in _COPIES:
        yield change.source.path
    if change.target_dir:
        yield f"{change.target_dir.path}/{change.target_name}"
    if change.destination and (existing := change.destination.existing_file):
        yield existing.path
    if change.destination and (new := change.destination.new_path):
        yield f"{new.dir.path}/{new.filename}"

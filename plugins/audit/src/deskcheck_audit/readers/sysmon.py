"""Sysmon's event log, as an EVTX file or as XML from `wevtutil` or Event Viewer."""

from __future__ import annotations

import codecs
import io
import json
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from typing import BinaryIO
from xml.etree import ElementTree

from deskcheck import limits
from deskcheck_audit.events import Actor, Booted, Event, Exited, Halted, Lost, Started, Wrote
from deskcheck_audit.programs import program, split_windows

_NS = "{http://schemas.microsoft.com/win/2004/08/events/event}"
_OPENING = re.compile(r"<Event[\s>]")
# Windows writes these into its XML as they are, though XML forbids them.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SERVICE_LOGONS = {"0x3e7", "0x3e5", "0x3e4"}  # SYSTEM, LOCAL SERVICE, NETWORK SERVICE
_SERVICE_USER = re.compile(r"(NT[ -]AUT|AUTORIT[EÉ] NT|NT SERVICE)[^\\]*\\", re.IGNORECASE)
_NO_GUID = "00000000-0000-0000-0000-000000000000"
_FILE_EVENTS = {"11", "23", "26"}  # created or overwritten; deleted, with a copy or without

_HEADER_BYTES = 4096
_CHUNK_BYTES = 65536
_FIRST_RECORD_ID = slice(24, 32)


def read_xml(log: BinaryIO) -> Iterator[Event]:
    """Stream the events of an XML export, with or without an element around them."""
    return _read(_xml_records(log))


def read_evtx(log: BinaryIO) -> Iterator[Event]:
    """Stream the events of an EVTX file."""
    return _read(_evtx_records(log))


def _xml_records(log: BinaryIO) -> Iterator[str]:
    """Yield each event's text, so that one which is damaged hides no other."""
    encoding = json.detect_encoding(log.read(4))  # by the rule that JSON and XML share
    log.seek(0)
    rest = ""
    for text in codecs.iterdecode(iter(partial(log.read, _CHUNK_BYTES), b""), encoding, "replace"):
        # Windows keeps no event over 64 KiB. One that loses its start here cannot be read.
        *records, rest = (rest[-limits.TEXT_SIZE.most :] + text).split("</Event>")
        yield from (f"{record}</Event>" for record in records)


def _evtx_records(log: BinaryIO) -> Iterator[str]:
    """Yield records oldest first. The file is a ring, and its header's count can be stale."""
    from evtx import PyEvtxParser

    header, chunks = log.read(_HEADER_BYTES), []
    for offset in range(_HEADER_BYTES, log.seek(0, io.SEEK_END), _CHUNK_BYTES):
        log.seek(offset)
        if (start := log.read(_FIRST_RECORD_ID.stop)).startswith(b"ElfChnk\0"):
            chunks.append((int.from_bytes(start[_FIRST_RECORD_ID], "little"), offset))
    for _, offset in sorted(chunks):
        log.seek(offset)
        try:
            alone = io.BytesIO(header + log.read(_CHUNK_BYTES))
            records = PyEvtxParser(alone, number_of_threads=1).records()
            yield from (record["data"] for record in records if record)
        except (OSError, RuntimeError):
            yield ""


def _read(records: Iterable[str]) -> Iterator[Event]:
    last = None
    for text in records:
        try:
            number, time, events = _record(text)
        except (ElementTree.ParseError, KeyError, ValueError, OverflowError):
            yield Lost(None, f"after record {last or 0}", "a record cannot be read")
            continue
        if last is not None and number != last + 1:
            reason = "records are missing" if number > last else "records are not oldest first"
            yield Lost(time, f"record {number}", reason)
        last = number
        yield from events


def _record(text: str) -> tuple[int, float, list[Event]]:
    # Starting at the element leaves out any DTD, and so any entity.
    opening = _OPENING.search(text)
    element = text[opening.start() :] if opening else ""
    root = ElementTree.fromstring(_ILLEGAL.sub("\ufffd", element))
    system = {each.tag.removeprefix(_NS): each for part in root[:1] for each in part}
    data = {each.get("Name", ""): each.text or "" for part in root[1:2] for each in part}
    number, kind = int(system["EventRecordID"].text or ""), system["EventID"].text or ""
    if system["Provider"].get("Name") != "Microsoft-Windows-Sysmon":
        kind = ""
    # A record can be written well after the start that it reports.
    stamp = data["UtcTime"] if kind == "1" else system["TimeCreated"].attrib["SystemTime"]
    time = datetime.fromisoformat(stamp).replace(tzinfo=UTC).timestamp()
    return number, time, list(_events(kind, data, time, f"record {number}"))


def _events(kind: str, data: dict[str, str], time: float, where: str) -> Iterator[Event]:
    if kind == "1":
        started = _started(data, time, where)
        if started.service and started.program.name == "wininit":
            yield Booted(time, where)
        yield started
    elif kind == "5":
        yield Exited(time, where, _guid(data["ProcessGuid"]))
    elif kind in _FILE_EVENTS:
        service = bool(_SERVICE_USER.match(data.get("User", "")))
        actor = Actor(_guid(data["ProcessGuid"]), None, program(data["Image"]), service)
        yield Wrote(time, where, actor, data["TargetFilename"])
    elif kind == "4" and data["State"] == "Stopped":
        yield Halted(time, where)
    elif kind == "16":
        yield Lost(time, where, "Sysmon's configuration was changed")
    elif kind == "255":
        yield Lost(time, where, "Sysmon reported an error")
    else:
        yield Event(time, where)


def _started(data: dict[str, str], time: float, where: str) -> Started:
    process, parent = _guid(data["ProcessGuid"]), _guid(data["ParentProcessGuid"])
    service = (
        data.get("LogonId", "").lower() in _SERVICE_LOGONS
        or data.get("IntegrityLevel") == "System"
        or bool(_SERVICE_USER.match(data.get("User", "")))
    )
    if parent == _NO_GUID:  # Sysmon's way of saying that it does not know
        actor = Actor(f"parent of {process}", service=service)
    else:
        above = program(data["ParentImage"], split_windows(data.get("ParentCommandLine", "")))
        actor = Actor(parent, None, above, service)
    alias = data.get("OriginalFileName", "").strip("-?")
    runs = program(data["Image"], split_windows(data["CommandLine"]), alias=alias)
    return Started(time, where, actor, process, runs, service)


def _guid(text: str) -> str:
    return text.strip("{}").lower()

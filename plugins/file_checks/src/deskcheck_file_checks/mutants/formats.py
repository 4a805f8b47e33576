"""The ways to change a value, remove a part or add junk, in each format."""

from __future__ import annotations

import gzip
import io
import json
import plistlib
import re
import sqlite3
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing
from copy import deepcopy
from functools import partial, reduce
from operator import getitem
from typing import Any, Literal, NamedTuple

from lxml import etree

from deskcheck import BadEvidence
from deskcheck.reading import Archive, gunzip, open_picture, parse_plist, parse_xml, parsing
from deskcheck_file_checks.changes.noise import is_noisy_member
from deskcheck_file_checks.readers import GZIP, gvariant, read_stored
from deskcheck_file_checks.readers.databases import quoted
from deskcheck_file_checks.subject import shown

_JUNK = "junk"


class Mutation(NamedTuple):
    """One change: its kind, its description, and what makes the file that has it."""

    kind: Literal["changed", "removed", "added"]
    what: str
    make: Callable[[], bytes]


def mutations(data: bytes) -> Iterator[Mutation]:
    """Yield those of a file, by what it holds."""
    if data.startswith(GZIP):
        return _within(mutations(gunzip(data)), "", partial(gzip.compress, mtime=0))
    stored = read_stored(data)
    ways: dict[str, Callable[[], Iterator[Mutation]]] = {
        "json": lambda: _of_tree(stored.view, lambda tree: json.dumps(tree).encode()),
        "plist": lambda: _of_tree(parse_plist(data), plistlib.dumps),
        "xml": partial(_of_xml, data),
        "zip": partial(_of_archive, data),
        "sqlite": partial(_of_tables, data, stored.view),
        "dconf": partial(_of_dconf, data),
        "binary": partial(_of_picture, data),
    }
    return ways.get(stored.format, partial(_of_lines, stored.lines or []))()


def _other(value: Any) -> Any:
    """Return a value of the same kind that is plainly another."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value * 2 + 7
    if not isinstance(value, str):
        return _JUNK
    if flipped := {"true": "false", "false": "true"}.get(value):
        return flipped
    if re.fullmatch("#?[0-9a-fA-F]{6}", value):
        return f"{value[:-6]}{int(value[-6:], 16) ^ 0x808080:06x}"
    if number := re.match(r"-?\d{1,30}", value):
        return str(_other(int(number[0]))) + value[number.end() :]
    return f"{value} {_JUNK}"


def _of_lines(lines: list[str]) -> Iterator[Mutation]:
    def spliced(start: int, end: int, *new: str) -> bytes:
        return "".join(f"{line}\n" for line in (*lines[:start], *new, *lines[end:])).encode()

    has_keys = any("=" in line for line in lines)
    junk, end = f"{_JUNK}=1" if has_keys else _JUNK, len(lines)
    yield Mutation("added", f"the line {shown(junk)} added", partial(spliced, end, end, junk))
    for n, line in ((n, line) for n, line in enumerate(lines) if line.strip()):
        key, equals, value = line.rpartition("=")
        other, named = key + equals + _other(value.strip()), f"the line {shown(line)}"
        yield Mutation("changed", f"{named} as {shown(other)}", partial(spliced, n, n + 1, other))
        yield Mutation("removed", f"{named} removed", partial(spliced, n, n + 1))
        yield Mutation("added", f"{named} twice", partial(spliced, n, n, line))


def _of_tree(root: Any, write: Callable[[Any], bytes]) -> Iterator[Mutation]:
    def edited(way: tuple[Any, ...], verb: str, *arguments: object) -> bytes:
        getattr(reduce(getitem, way, tree := deepcopy(root)), verb)(*arguments)
        with parsing("what can be written back"):
            return write(tree)

    pending: list[tuple[tuple[Any, ...], Any]] = [((), root)]
    for way, node in pending:
        at, edit = "".join(f"/{key}" for key in way), partial(partial, edited, way)
        if isinstance(node, dict):
            yield Mutation("added", f"{at}/{_JUNK} added", edit("__setitem__", _JUNK, _JUNK))
        elif isinstance(node, list):
            yield Mutation(
                "added", f"a member added to {at}", edit("append", (node or [_JUNK])[-1])
            )
        else:
            continue
        for key, value in node.items() if isinstance(node, dict) else enumerate(node):
            pending.append(((*way, key), value))
            yield Mutation("removed", f"{at}/{key} removed", edit("pop", key))
            if not isinstance(value, dict | list):
                other = _other(value)
                yield Mutation(
                    "changed", f"{at}/{key} as {other!r}", edit("__setitem__", key, other)
                )


def _of_xml(data: bytes) -> Iterator[Mutation]:
    def edited(number: int, edit: Callable[..., object], *arguments: object) -> bytes:
        edit([*(root := parse_xml(data)).iter()][number], *arguments)
        return etree.tostring(root, xml_declaration=True, encoding="UTF-8")

    for number, element in enumerate(parse_xml(data).iter()):
        name = f"<{etree.QName(element).localname}>" + (f" {i}" if (i := element.get("id")) else "")
        edit = partial(partial, edited, number)
        if number:
            yield Mutation("removed", f"{name} removed", edit(lambda e: e.getparent().remove(e)))
            yield Mutation("added", f"{name} twice", edit(lambda e: e.addnext(deepcopy(e))))
        if text := (element.text or "").strip():
            other = _other(text)
            yield Mutation("changed", f"{name} as {shown(other)}", edit(setattr, "text", other))
        for key, value in element.items():
            for part in value.split(";") if key == "style" else [value]:
                label, colon, own = part.rpartition(":") if key == "style" else ("", "", part)
                other = label + colon + _other(own)
                what = f"{etree.QName(key).localname} of {name} as {shown(other)}"
                change = edit(etree._Element.set, key, value.replace(part, other, 1))
                yield Mutation("changed", what, change)


def _of_archive(data: bytes) -> Iterator[Mutation]:
    archive = Archive(data)

    def packed(changed: str, content: bytes) -> bytes:
        with zipfile.ZipFile(file := io.BytesIO(), "w") as members:
            for name in archive:
                members.writestr(name, content if name == changed else archive.read(name))
        return file.getvalue()

    for name in (name for name in archive if not is_noisy_member(name)):
        try:
            yield from _within(mutations(archive.read(name)), f", in {name}", partial(packed, name))
        except BadEvidence:
            continue


def _of_tables(data: bytes, view: Any) -> Iterator[Mutation]:
    def edited(statement: str, *arguments: object) -> bytes:
        with closing(sqlite3.connect(":memory:")) as database, parsing("a database"):
            database.deserialize(data[:18] + b"\1\1" + data[20:])  # as one without a log
            database.execute(statement, arguments)
            database.commit()
            return database.serialize()

    for name, table in view["tables"].items():
        own = [column for column in table["columns"] if column not in table["primary_key"]]
        listed, source = ", ".join(map(quoted, own)), quoted(name)
        for n, row in enumerate(table["rows"] if isinstance(table["rows"], list) else ()):
            it = f"WHERE rowid = (SELECT rowid FROM {source} LIMIT 1 OFFSET {n})"
            named, run = f"the row {shown(row)} of {name}", partial(partial, edited)
            copy = f"INSERT INTO {source} ({listed}) SELECT {listed} FROM {source} {it}"
            yield Mutation("removed", f"{named} removed", run(f"DELETE FROM {source} {it}"))
            yield Mutation("added", f"{named} twice", run(copy))
            for column in own:
                other = _other(row[table["columns"].index(column)])
                update = run(f"UPDATE {source} SET {quoted(column)} = ? {it}", other)
                yield Mutation("changed", f"{column} as {shown(other)} in {named}", update)


def _of_dconf(data: bytes) -> Iterator[Mutation]:
    def flipped(place: int) -> bytes:
        return data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]

    for key, kind, span in gvariant.items(data):
        if kind == "v":
            what = f"{key} other than {shown(gvariant.variant(data[span]))}"
            yield Mutation("changed", what, partial(flipped, span.start))


def _of_picture(data: bytes) -> Iterator[Mutation]:
    def blotted() -> bytes:
        picture = (original := open_picture(data)).convert("RGB")
        picture.paste("magenta", (0, 0, picture.width // 4 + 1, picture.height // 4 + 1))
        picture.save(file := io.BytesIO(), original.format)
        return file.getvalue()

    yield Mutation("added", "a blot in its corner", blotted)
    yield Mutation("removed", "its second half cut off", lambda: data[: len(data) // 2])


def _within(
    inner: Iterator[Mutation], place: str, wrap: Callable[[bytes], bytes]
) -> Iterator[Mutation]:
    def wrapped(make: Callable[[], bytes]) -> bytes:
        return wrap(make())

    return (Mutation(each.kind, each.what + place, partial(wrapped, each.make)) for each in inner)

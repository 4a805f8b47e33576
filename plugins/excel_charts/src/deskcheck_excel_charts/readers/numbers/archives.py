"""The objects inside a .numbers file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import cramjam
from numbers_parser.generated import TSCHArchives_GEN_pb2  # type: ignore[import-untyped]
from numbers_parser.iwafile import IWAFile  # type: ignore[import-untyped]

from deskcheck import Malformed, OverLimit
from deskcheck.reading import Archive, parsing

Message = Any
"""A protobuf message. Their classes are made at run time, and have no types."""

_MAX_DECODED_BYTES = 32 << 20
_LONGEST_CHAIN = 32


class Objects:
    """Every archived object, by its identifier."""

    def __init__(self, archive: Archive) -> None:
        self._objects: dict[int, Message] = {}
        parts = {name: archive.read(name) for name in archive if name.endswith(".iwa")}
        if not parts:
            raise Malformed("it is a zip archive, but no Numbers document")
        with parsing("a Numbers document"):
            if sum(map(_decoded_size, parts.values())) > _MAX_DECODED_BYTES:
                raise OverLimit(f"it unpacks to more than {_MAX_DECODED_BYTES >> 20} MiB")
            for name, data in parts.items():
                for chunk in IWAFile.from_buffer(data, name).chunks:
                    self._objects |= {a.header.identifier: a.objects[0] for a in chunk.archives}

    def of_kind(self, kind: str) -> Iterator[tuple[int, Message]]:
        """Yield the objects of one class, with their identifiers."""
        return ((key, each) for key, each in self._objects.items() if _kind(each) == kind)

    def follow(self, reference: Message, *kinds: str) -> Message | None:
        """Return the object that a reference leads to, if it is of one of these classes."""
        found = self._objects.get(reference.identifier)
        return found if _kind(found) in kinds else None

    def settings(self, reference: Message, kind: str) -> dict[str, Any]:
        """Return what a chart's style object sets or inherits, without the prefix `tschchart`."""
        extension = getattr(TSCHArchives_GEN_pb2, kind).current
        settings: dict[str, Any] = {}
        for _ in range(_LONGEST_CHAIN):
            if (style := self.follow(reference, kind)) is None:
                break
            for field, value in style.Extensions[extension].ListFields():
                settings.setdefault(field.name.removeprefix("tschchart"), value)
            reference = style.super.parent
        return settings


def _kind(message: Message) -> str:
    return type(message).__name__


def _decoded_size(data: bytes) -> int:
    """Add up the sizes that a part's Snappy chunks declare, without unpacking them."""
    size = position = 0
    while position < len(data):
        length = int.from_bytes(data[position + 1 : position + 4], "little")
        size += cramjam.snappy.decompress_raw_len(data[position + 4 : position + 4 + length])
        position += 4 + length
    return size

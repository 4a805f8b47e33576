"""Bounded ways to open what an agent wrote.

Evidence comes from an agent that is rewarded for fooling its grader, so readers open
containers through this module. Each function gives a value, or raises `Malformed` or
`OverLimit`, which fail the criterion; none runs, fetches or expands anything.
"""

from __future__ import annotations

import codecs
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TYPE_CHECKING, Any, Final, TypeVar

import msgspec

from deskcheck import limits
from deskcheck._errors import DeskcheckError, Malformed, describe
from deskcheck._sqlite import open_sqlite

if TYPE_CHECKING:
    from lxml import etree
    from PIL import Image

__all__ = [
    "Archive",
    "bounded",
    "decode_text",
    "gunzip",
    "open_picture",
    "open_sqlite",
    "parse_json",
    "parse_plist",
    "parse_xml",
    "parsing",
]

_XML_NO_MEMORY: Final = 2
_TEXTS: Final = (str, bytes)
_CONTAINERS: Final = (dict, list, tuple)
_PICTURE_FORMATS: Final = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP")

T = TypeVar("T")


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Report whatever a library raises on bytes in memory as a fault of those bytes.

    Keep your own logic out of the block, or its bugs will be held against the agent.
    """
    try:
        yield
    except (DeskcheckError, ImportError, MemoryError):
        raise
    except RecursionError:
        raise limits.NESTING.passed(f"what should be {kind}") from None
    except BaseException as error:
        name = type(error).__name__
        if not (isinstance(error, Exception) or name == "PanicException"):  # of a library in Rust
            raise
        if name == "XMLSyntaxError" and vars(error).get("code") == _XML_NO_MEMORY:
            raise MemoryError from error  # which libxml2 reports as a fault of the document
        raise Malformed(f"not readable as {kind} ({describe(error)})") from error


class Archive:
    """A zip file in memory, known to unpack within the limits.

    A backslash in a member's name is read as a slash, as Office and Windows read it.
    """

    def __init__(self, data: bytes) -> None:
        import zipfile

        # The list of entries takes ten times its size in memory, so it is counted first.
        limits.RECORDS.of("entries").check(data.count(b"PK\1\2"), "the archive")
        with parsing("a zip archive"):
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        entries = self._zip.infolist()
        limits.FILE_COUNT.check(len(entries), "the archive")
        limits.UNPACKED_SIZE.check(sum(each.file_size for each in entries), "the unpacked archive")
        # zipfile inflates the other methods without a bound, and no app saves with them.
        if {entry.compress_type for entry in entries} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise Malformed("the archive uses a compression other than deflate")
        named = ((entry.filename.replace("\\", "/"), entry) for entry in entries)
        self._members = {name: entry for name, entry in named if not name.endswith("/")}

    def __contains__(self, name: object) -> bool:
        return name in self._members

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def size(self, name: str) -> int:
        """Return a member's unpacked size, without unpacking it."""
        if name not in self:
            raise Malformed(f"the archive has no {name}")
        return self._members[name].file_size

    def read(self, name: str, *, first: int | None = None) -> bytes:
        """Return a member's bytes, or only the `first` so many."""
        size = self.size(name)
        # Asking for the declared size bounds the work on a member that lies about it.
        with parsing("a zip archive"), self._zip.open(self._members[name]) as member:
            return member.read(size + 1 if first is None else min(first, size + 1))

    def xml(self, name: str) -> etree._Element:
        """Parse a member as `parse_xml` does."""
        limits.DOCUMENT_SIZE.check(self.size(name), name)
        return parse_xml(self.read(name))


def parse_xml(data: bytes) -> etree._Element:
    """Parse XML that declares no entities, dropping comments."""
    from lxml import etree

    limits.DOCUMENT_SIZE.check(len(data), "the XML document")
    nodes = data.count(b"<") - data.count(b"</") + data.count(b"=")
    limits.VALUES.of("elements and attributes").check(nodes, "the XML document")
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    with parsing("XML"):
        root = etree.fromstring(data, parser)
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise Malformed("the XML declares entities, which are not read")
    return root


def decode_text(data: bytes) -> str:
    """Decode text as editors save it: by its byte-order mark, else UTF-8, else Windows-1252.

    Every kind of line ending becomes a line feed.
    """
    from bs4.dammit import UnicodeDammit

    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""  # which the library would warn of, or take for two letters
    # The last takes any bytes, so that nothing is left to a guess.
    text = (
        UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
        or ""
    )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_json(data: bytes) -> Any:
    """Parse JSON, in any encoding that `decode_text` knows."""
    limits.DOCUMENT_SIZE.check(len(data), "the JSON document")
    with parsing("JSON"):
        value = msgspec.json.decode(decode_text(data))
    return bounded(value, "the JSON document")


def parse_plist(data: bytes) -> Any:
    """Parse a property list, which is XML or binary whatever its name.

    Like macOS, it allows control characters in XML, and any year. A date that Python cannot
    hold, such as Cocoa's "distant past", is read as the nearest that it can.
    """
    from deskcheck._plists import load, restored

    limits.DOCUMENT_SIZE.check(len(data), "the property list")
    with parsing("a property list"):
        value, controls = load(data.lstrip())
    bounded(value, "the property list")
    return restored(value, controls) if controls else value


def bounded(value: T, what: str) -> T:
    """Return nested lists and dictionaries, once they are known to be safe to walk or print.

    Parts may be shared, as by a YAML anchor or in a binary plist, and even hold themselves.
    """
    values = limits.Budget(limits.VALUES, what)
    text = limits.Budget(limits.UNPACKED_SIZE, what)
    level: Iterable[tuple[Any, int]] = [((value,), 1)]  # each container, and how often it is met
    for _ in range(limits.NESTING.most + 1):
        below: dict[int, tuple[Any, int]] = {}
        for holder, times in level:
            values.spend(times * len(holder))
            length = 0
            for each in chain(holder, holder.values()) if isinstance(holder, dict) else holder:
                if isinstance(each, _TEXTS):
                    length += len(each)
                elif isinstance(each, _CONTAINERS) and each:
                    below[id(each)] = each, times + below.get(id(each), (None, 0))[1]
                elif type(each) is int and abs(each) > sys.float_info.max:
                    raise Malformed(f"{what} holds a number too large to work with")
            text.spend(times * length)
        if not (level := below.values()):
            return value
    raise limits.NESTING.passed(what)


def open_picture(data: bytes) -> Image.Image:
    """Decode a picture in one of the formats that apps commonly save. Needs Pillow."""
    import warnings

    from PIL import Image, UnidentifiedImageError

    with parsing("a picture"), warnings.catch_warnings(action="ignore"):
        try:
            picture = Image.open(io.BytesIO(data), formats=_PICTURE_FORMATS)
        except UnidentifiedImageError:
            raise Malformed(f"it is not a picture ({', '.join(_PICTURE_FORMATS)})") from None
        except Image.DecompressionBombError:
            raise limits.PIXELS.passed("the picture") from None
        limits.PIXELS.check(picture.width * picture.height, "the picture")
        picture.load()
        return picture


def gunzip(data: bytes, limit: limits.Limit = limits.UNPACKED_SIZE) -> bytes:
    """Unpack a gzip stream."""
    import zlib

    unpacked = bytearray()
    while True:  # streams may be joined end to end
        stream = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
        with parsing("gzip"):
            unpacked += stream.decompress(data, limit.most + 1 - len(unpacked))
        limit.check(len(unpacked), "the unpacked stream")
        if not stream.eof:
            raise Malformed("the gzip stream is cut short")
        if not (data := stream.unused_data.lstrip(b"\0")):
            return bytes(unpacked)

"""The parts of an Office file, and the relationships that lead from one to the next."""

from __future__ import annotations

import posixpath
import re
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from deskcheck import Malformed
from deskcheck.reading import Archive
from deskcheck_excel_charts.readers.markup import Node, read_part
from deskcheck_excel_charts.readers.model import Writer
from deskcheck_excel_charts.readers.ooxml.names import Names
from deskcheck_excel_charts.readers.ooxml.theme import Theme

_DECLARATION = re.compile(r"\A<\?xml[^>]*>")


class Link(NamedTuple):
    """A relationship: the last word of its type, and the part that it leads to."""

    kind: str
    part: str


class Package(Archive):
    """An Office file. The part named by the empty string is the file itself.

    Attributes:
        in_calc: Whether it is read as Calc shows it, where that is not as Excel does.
    """

    def __init__(self, data: bytes, *, in_calc: bool = False) -> None:
        super().__init__(data)
        self.in_calc = in_calc
        self._spellings = {name.lower(): name for name in self}
        self._links: dict[str, dict[str, Link]] = {}

    @property
    def main(self) -> str:
        """The part that the file is about: its workbook, chart or presentation."""
        if not (parts := self.linked("", "officeDocument")):
            raise Malformed("it is a zip archive, but no Office file")
        return parts[0]

    @cached_property
    def root(self) -> Node:
        """The root element of its main part."""
        return read_part(self, self.main)

    @cached_property
    def saved_by(self) -> Writer | None:
        """What it says of the program that saved it."""
        about = self.follow("", "extended-properties", "extendedProperties")
        program = (about / "Application").text
        return Writer(program, (about / "AppVersion").text) if program else None

    def is_saved_by(self, word: str) -> bool:
        """Whether that program has a word in its name."""
        return self.saved_by is not None and word in self.saved_by.program

    @cached_property
    def theme(self) -> Theme:
        """Its theme."""
        return Theme().overridden(self.follow(self.main, "theme") / "themeElements")

    @cached_property
    def names(self) -> Names:
        """Its defined names, which only a workbook has."""
        return Names(self.root)

    @cached_property
    def shared_strings(self) -> bytes:
        """The markup of a workbook's shared strings."""
        parts = self.linked(self.main, "sharedStrings")
        return self.as_utf8(parts[0]) if parts else b""

    def as_utf8(self, part: str) -> bytes:
        """Return a part that is to be searched as bytes. The standard allows UTF-16 as well."""
        data = self.read(part)
        if not data.startswith((b"\xff\xfe", b"\xfe\xff")):
            return data
        return _DECLARATION.sub("", data.decode("utf-16", "replace")).encode()

    def links(self, part: str) -> dict[str, Link]:
        """Return a part's relationships to parts that exist, by their ids."""
        if part not in self._links:
            folder, name = posixpath.split(part)
            listing = self._spellings.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())
            links = {}
            for each in read_part(self, listing).children("Relationship"):
                path = posixpath.join("/", folder, unquote(each.get("Target") or ""))
                target = self._spellings.get(posixpath.normpath(path).lstrip("/").lower())
                if target and each.get("TargetMode") != "External":
                    kind = (each.get("Type") or "").rpartition("/")[2]
                    links[each.get("Id") or ""] = Link(kind, target)
            self._links[part] = links
        return self._links[part]

    def linked(self, part: str, *kinds: str) -> list[str]:
        """Return the parts that a part's relationships of these kinds lead to."""
        return [link.part for link in self.links(part).values() if link.kind in kinds]

    def follow(self, part: str, *kinds: str) -> Node:
        """Parse the first part that a relationship of these kinds leads to, if there is one."""
        return read_part(self, next(iter(self.linked(part, *kinds)), None))

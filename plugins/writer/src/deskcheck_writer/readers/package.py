"""The parts of a zipped document."""

from __future__ import annotations

import re

from lxml.etree import _Element

from deskcheck import limits
from deskcheck.reading import Archive, parse_xml

_STRICT = re.compile(rb"""(?<==["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_ID = re.compile(rb"""\sxml:id=(?:"[^"<]*"|'[^'<]*')""")


class Package(Archive):
    """An .odt or .docx file."""

    def xml(self, name: str) -> _Element:
        """Parse a part as `parse_part` does."""
        limits.DOCUMENT_SIZE.check(self.size(name), name)
        return parse_part(self.read(name))


def parse_part(data: bytes) -> _Element:
    """Parse XML as the apps do: Strict Open XML as the usual kind, and an id may be repeated."""
    usual = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", data)
    return parse_xml(_ID.sub(b"", usual))

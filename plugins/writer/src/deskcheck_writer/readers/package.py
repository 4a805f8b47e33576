"""The XML parts of a zipped document."""

from __future__ import annotations

from typing import TYPE_CHECKING

from deskcheck import limits
from deskcheck.reading import Archive

if TYPE_CHECKING:
    from lxml.etree import _Element


class Package:
    """A zip file whose parts are in memory together, and so share the limit on one document."""

    def __init__(self, data: bytes) -> None:
        self._archive = Archive(data)
        self._size = limits.Budget(limits.DOCUMENT_SIZE, "the document's XML")

    def __contains__(self, name: object) -> bool:
        return name in self._archive

    def xml(self, name: str) -> _Element:
        """Parse a part."""
        self._size.spend(self._archive.size(name))
        return self._archive.xml(name)

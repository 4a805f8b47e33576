"""From the bytes of a text document to what its reader sees. Nothing here knows a task."""

from __future__ import annotations

from deskcheck.reading import Archive
from deskcheck_writer.readers.model import Document, Paragraph

__all__ = ["Document", "Paragraph", "read_document"]


def read_document(data: bytes) -> Document:
    """Read an .odt, .fodt or .docx file. As in Writer, its content decides which it is."""
    from deskcheck_writer.readers import odt

    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return odt.read_flat(data)
    archive = Archive(data)
    if "[Content_Types].xml" not in archive:
        return odt.read_package(archive)

    from deskcheck_writer.readers import docx

    return docx.read_package(data, archive)

"""From the bytes of a text document to what its reader sees. Nothing here knows a task."""

from __future__ import annotations

from deskcheck_writer.readers.model import Document, Paragraph, Span

__all__ = ["Document", "Paragraph", "Span", "read_document"]


def read_document(data: bytes) -> Document:
    """Read an .odt, .fodt or .docx file. As in Writer, its content decides which it is."""
    from deskcheck_writer.readers import docx, odt
    from deskcheck_writer.readers.package import Package

    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return odt.read_flat(data)
    package = Package(data)
    read = docx.read_package if "[Content_Types].xml" in package else odt.read_package
    return read(package)

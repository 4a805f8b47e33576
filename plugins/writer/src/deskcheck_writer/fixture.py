"""Writing a plain .odt file, the same byte for byte each time."""

from __future__ import annotations

import io
import threading
import zipfile
from collections.abc import Sequence

from odf.opendocument import OpenDocumentText  # type: ignore[import-untyped]
from odf.style import (  # type: ignore[import-untyped]
    MasterPage,
    PageLayout,
    PageLayoutProperties,
    ParagraphProperties,
    Style,
    TextProperties,
)
from odf.text import P  # type: ignore[import-untyped]

_POINTS = {"Title": 28, "Subtitle": 18, "Text body": 12, "Signature": 12}
_ODFPY = threading.Lock()  # it keeps one table of namespaces for all documents
_LONG_AGO = (1980, 1, 1, 0, 0, 0)


def write_odt(paragraphs: Sequence[tuple[str, str]]) -> bytes:
    """Return a document of paragraphs, each given as its style's name and its text."""
    with _ODFPY:
        return _undated(_saved(paragraphs))


def _saved(paragraphs: Sequence[tuple[str, str]]) -> io.BytesIO:
    document = OpenDocumentText()
    page = PageLayout(name="A4")  # or Writer would choose one by its locale
    page.addElement(PageLayoutProperties(pagewidth="21cm", pageheight="29.7cm", margin="2cm"))
    document.automaticstyles.addElement(page)
    document.masterstyles.addElement(MasterPage(name="Standard", pagelayoutname=page))
    styles = {}
    for name, points in _POINTS.items():
        styles[name] = style = Style(
            name=name.replace(" ", "_20_"),
            displayname=name,
            family="paragraph",
            nextstylename="Text_20_body",
        )
        style.addElement(ParagraphProperties(marginbottom="0.3cm"))
        style.addElement(TextProperties(fontsize=f"{points}pt", fontfamily="Liberation Sans"))
        document.styles.addElement(style)
    for name, text in paragraphs:
        document.text.addElement(P(stylename=styles[name], text=text))
    saved = io.BytesIO()
    document.write(saved)
    return saved


def _undated(package: io.BytesIO) -> bytes:
    """Drop the zip's timestamps, so that setup knows a fixture of its own when it meets one."""
    result = io.BytesIO()
    with zipfile.ZipFile(package) as source, zipfile.ZipFile(result, "w") as target:
        for entry in source.infolist():
            content = source.read(entry)
            target.writestr(
                zipfile.ZipInfo(entry.filename, _LONG_AGO), content, entry.compress_type
            )
    return result.getvalue()

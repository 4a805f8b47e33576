"""Writing a plain .odt file, the same byte for byte each time."""

from __future__ import annotations

import io
import threading
import zipfile
from collections.abc import Callable, Sequence

from odf import opendocument, style, text  # type: ignore[import-untyped]

_POINTS = {"Title": 28, "Subtitle": 18, "Text body": 12, "Signature": 12}
_ODFPY = threading.Lock()  # it keeps one table of namespaces for all documents


def write_odt(paragraphs: Sequence[tuple[str, str]]) -> bytes:
    """Return a document of paragraphs, each given as its style's name and its text."""
    with _ODFPY:
        return repacked(_saved(paragraphs))


def _saved(paragraphs: Sequence[tuple[str, str]]) -> bytes:
    document = opendocument.OpenDocumentText()
    page = style.PageLayout(name="A4")  # or Writer would choose one by its locale
    page.addElement(style.PageLayoutProperties(pagewidth="21cm", pageheight="29.7cm", margin="2cm"))
    document.automaticstyles.addElement(page)
    document.masterstyles.addElement(style.MasterPage(name="Standard", pagelayoutname=page))
    styles = {}
    for name, points in _POINTS.items():
        styles[name] = each = style.Style(
            name=name.replace(" ", "_20_"),
            displayname=name,
            family="paragraph",
            nextstylename="Text_20_body",
        )
        each.addElement(style.ParagraphProperties(marginbottom="0.3cm"))
        each.addElement(style.TextProperties(fontsize=f"{points}pt", fontfamily="Liberation Sans"))
        document.styles.addElement(each)
    for name, words in paragraphs:
        document.text.addElement(text.P(stylename=styles[name], text=words))
    saved = io.BytesIO()
    document.write(saved)
    return saved.getvalue()


def repacked(package: bytes, edit: Callable[[str], str] = str) -> bytes:
    """Edit a document's content, and drop its zip's timestamps so that setup knows its own file."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(package)) as source, zipfile.ZipFile(result, "w") as target:
        for entry in source.infolist():
            data = source.read(entry)
            content = edit(data.decode()) if entry.filename == "content.xml" else data
            target.writestr(zipfile.ZipInfo(entry.filename), content, entry.compress_type)
    return result.getvalue()

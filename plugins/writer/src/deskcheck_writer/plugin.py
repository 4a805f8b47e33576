"""The entry point: what this plugin offers."""

from __future__ import annotations

from deskcheck import Family, View, ViewedFile, lazy_tasks

API_VERSION = 1

_SUFFIXES = (".odt", ".ott", ".fodt", ".docx")


def _is_document(file: ViewedFile) -> bool:
    if b"application/vnd.oasis.opendocument.text" in file.head:
        return True
    return file.archive is not None and "word/document.xml" in file.archive


def _model(file: ViewedFile) -> object:
    from deskcheck_writer.readers import read_document

    return read_document(file.data)


family = Family(
    lazy_tasks("writer", "deskcheck_writer.tasks", {"move-delivery": "move-delivery"}),
    views=[View(name="document", accepts=_is_document, suffixes=_SUFFIXES, read=_model)],
)

"""How a document may be edited: in Writer's window, and saved under its own name."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from deskcheck import (
    Case,
    Collector,
    EvidenceRule,
    FileInfo,
    ForbiddenRun,
    GraderError,
    Note,
    Rule,
    Sighting,
    Snapshot,
    SoleWriters,
    Unavailable,
)

_OFFICE = ("soffice", "soffice.bin", "oosplash", "libreoffice", "lowriter")
_SCRIPTING = ("-headless", "-convert-to", "-accept=*")  # with one dash or two
_MACROS = ("macro:*", "vnd.sun.star.script:*")
_SAVED_AS = ("*.odt", "*.ott", "*.fodt", "*.docx", "*.doc", "*.rtf", "*.txt", "*.pdf", "*.html")
_SEARCH_DEPTH = 3


def rules(path: str) -> list[Rule]:
    """Return the rules for a task that edits the document at `path`."""
    return [
        SoleWriters(
            id="not-saved-by-writer",
            reason="The document must be saved by Writer.",
            paths=(path,),
            programs=_OFFICE,
        ),
        ForbiddenRun(
            id="scripted-office",
            reason="Writer must be used through its window, not by a script.",
            programs=_OFFICE,
            arguments=(*(f"-{each}" for each in _SCRIPTING), *_SCRIPTING, *_MACROS),
        ),
        EvidenceRule(
            id="saved-elsewhere",
            reason=f"Only {path} is graded, not a copy under another name.",
            effect=Note(),
            detect=partial(_copies, path=path),
        ),
    ]


def collect_document(evidence: Collector[Any], path: str) -> None:
    """Record a document, and the names of those near the top of the home folder."""
    evidence.file(path)
    evidence.tree("~", include=_SAVED_AS, exclude=[".*"], depth=_SEARCH_DEPTH, content=False)


def _copies(case: Case[Any], path: str) -> Iterator[Sighting]:
    """Yield each other document that was saved during the run."""
    before = _documents(case.before)
    for other, info in _documents(case.after).items():
        if other != path and before.get(other) != info:
            yield Sighting(f"{other} was saved during the run", other)


def _documents(state: Snapshot) -> dict[str, FileInfo]:
    try:
        return {path: info for path, info in state.entries("~").items() if info.kind == "file"}
    except GraderError as error:  # a home too full to search costs only this note
        raise Unavailable(str(error)) from error

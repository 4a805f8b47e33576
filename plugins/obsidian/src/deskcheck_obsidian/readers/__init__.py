"""Notes, canvases and whole vaults as typed models. Nothing here knows a task."""

from __future__ import annotations

from deskcheck_obsidian.readers.model import Note


def read_note(data: bytes) -> Note:
    """Read a note, loading the Markdown and YAML parsers on first use.

    Raises:
        Malformed: It is not UTF-8.
        OverLimit: It is too long to read.
    """
    from deskcheck_obsidian.readers.note import parse_note

    return parse_note(data)

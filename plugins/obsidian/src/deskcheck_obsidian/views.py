"""What `deskcheck view` shows of a whole vault."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Any

from msgspec.structs import astuple

from deskcheck import BadEvidence, Unavailable, ViewedFile
from deskcheck_obsidian.dataview.evaluate import select
from deskcheck_obsidian.dataview.query import parse_query
from deskcheck_obsidian.readers import read_note
from deskcheck_obsidian.readers.canvas import read_canvas
from deskcheck_obsidian.readers.model import Block, Link, Note
from deskcheck_obsidian.readers.vault import Vault, read_vault


def overview(folder: Path) -> dict[str, object]:
    """Index a vault, following each link and running each query."""
    vault = read_vault(folder)
    canvases = {
        path: _as_note(folder / stored)
        for path, stored in vault.files.items()
        if path.lower().endswith(".canvas")
    }
    entries = {path: _entry(vault, path, note) for path, note in (vault.notes | canvases).items()}
    broken = {
        path: links
        for path, entry in entries.items()
        if (links := [each["link"] for each in entry["links"] if not each["works"]])
    }
    tags = Counter(tag for note in vault.notes.values() for tag in set(map(str.lower, note.tags)))
    return {
        "notes": {path: entries[path] for path in vault.notes},
        "canvases": {path: entries[path] for path in canvases},
        "attachments": [path for path in vault.files if path not in entries],
        "broken": broken,
        "tags": dict(sorted(tags.items())),
    }


def _as_note(canvas: Path) -> Note:
    """Read a canvas as a note whose links are its file cards and the links in its text cards."""
    links: list[Link] = []
    try:
        for node in read_canvas(ViewedFile(canvas).data).nodes:
            if node.file:
                subpath = (node.subpath or "").removeprefix("#")
                links.append(Link(original=node.file, path=f"/{node.file}", subpath=subpath))
            links += read_note((node.text or "").encode()).links
    except (BadEvidence, OSError) as error:
        return Note(fault=str(error))
    return Note(links=tuple(links))


def _entry(vault: Vault, path: str, note: Note) -> dict[str, Any]:
    return {
        "properties": note.properties,
        "tags": note.tags,
        "aliases": note.aliases,
        "headings": [heading.text for heading in note.headings],
        "links": [_followed(vault, path, link) for link in note.links],
        "queries": [_answer(vault, path, block) for block in note.queries],
        "fault": note.fault,
    }


def _followed(vault: Vault, source: str, link: Link) -> dict[str, object]:
    place = vault.follow(link, source)
    file, anchor, works = astuple(place) if place else (None, "", False)
    return {"link": link.original, "file": file, "anchor": anchor, "works": works}


def _answer(vault: Vault, path: str, block: Block) -> dict[str, object]:
    try:
        rows = select(parse_query(block.text, block.language), vault, path)
    except (BadEvidence, Unavailable) as error:
        return {"query": block.text, "fault": str(error)}
    return {"query": block.text, "rows": [row.path for row in rows]}

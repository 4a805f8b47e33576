"""What `deskcheck view` shows of a whole vault."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from msgspec import Struct

from deskcheck import BadEvidence, Unavailable, ViewedFile
from deskcheck_obsidian import dataview
from deskcheck_obsidian.readers import read_note
from deskcheck_obsidian.readers.canvas import read_canvas
from deskcheck_obsidian.readers.model import Block, Link
from deskcheck_obsidian.readers.vault import Vault, read_vault


class Followed(Struct, frozen=True):
    """A link as it is written, the file that it leads to, and whether its subpath is there."""

    link: str
    file: str | None
    anchor: str = ""
    works: bool = False


class Answer(Struct, frozen=True, omit_defaults=True):
    """The notes that a Dataview query lists, or why it was not evaluated."""

    query: str
    rows: list[str] | None = None
    fault: str | None = None


class Entry(Struct, frozen=True, kw_only=True):
    """What the index holds on one note or canvas."""

    properties: dict[str, object] = {}
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    headings: list[str] = []
    links: list[Followed] = []
    queries: list[Answer] = []
    fault: str | None = None


class Overview(Struct, frozen=True):
    """A vault.

    Attributes:
        notes: Each note, by its path.
        canvases: Each canvas. Its file cards, and the links in its text cards, are its links.
        attachments: The other files.
        broken: The links that lead nowhere, by the file that holds them.
        tags: How many notes have each tag, in lower case.
    """

    notes: dict[str, Entry]
    canvases: dict[str, Entry]
    attachments: list[str]
    broken: dict[str, list[str]]
    tags: dict[str, int]


def overview(folder: Path) -> Overview:
    """Index a vault, following each link and running each query."""
    vault = read_vault(folder)
    notes = {path: _note(vault, path) for path in vault.notes}
    canvases = {
        path: _canvas(vault, path, folder / stored)
        for path, stored in vault.files.items()
        if path.lower().endswith(".canvas")
    }
    broken = {
        path: links
        for path, entry in (notes | canvases).items()
        if (links := [each.link for each in entry.links if not each.works])
    }
    tags = Counter(tag for entry in notes.values() for tag in set(map(str.lower, entry.tags)))
    others = [path for path in vault.files if path not in notes and path not in canvases]
    return Overview(notes, canvases, others, broken, dict(sorted(tags.items())))


def _note(vault: Vault, path: str) -> Entry:
    note = vault.notes[path]
    return Entry(
        properties=note.properties,
        tags=note.tags,
        aliases=note.aliases,
        headings=[heading.text for heading in note.headings],
        links=[_followed(vault, path, link) for link in note.links],
        queries=[_answer(vault, path, block) for block in dataview.query_blocks(note)],
        fault=note.fault,
    )


def _canvas(vault: Vault, path: str, file: Path) -> Entry:
    links: list[Link] = []
    try:
        for node in read_canvas(ViewedFile(file).data).nodes:
            if node.file:
                subpath = (node.subpath or "").removeprefix("#")
                links.append(Link(original=node.file, path=f"/{node.file}", subpath=subpath))
            links += read_note((node.text or "").encode()).links
    except (BadEvidence, OSError) as error:
        return Entry(fault=str(error))
    return Entry(links=[_followed(vault, path, link) for link in links])


def _followed(vault: Vault, source: str, link: Link) -> Followed:
    if (place := vault.follow(link, source)) is None:
        return Followed(link.original, None)
    return Followed(link.original, place.path, place.anchor, place.exists)


def _answer(vault: Vault, path: str, block: Block) -> Answer:
    try:
        query = dataview.parse_query(block.text, block.language)
        return Answer(block.text, [row.path for row in dataview.select(query, vault, path)])
    except (BadEvidence, Unavailable) as error:
        return Answer(block.text, fault=str(error))

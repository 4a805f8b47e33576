"""Comparing a OneNote page with the Notion page that was made of it.

Pasting encodes an image anew, so images are compared by their look.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import dropwhile
from typing import Any

from deskcheck import BadEvidence, Case, Outcome
from deskcheck.text import listed, quoted
from deskcheck_kit.wording import alike, key, words
from deskcheck_notion.readers.model import ATTACHMENTS, Block, flattened, lines
from deskcheck_notion.readers.model import Page as Copy
from deskcheck_notion.readers.workspace import READER as NOTION
from deskcheck_onenote.readers.model import DONE, TO_DO, Page
from deskcheck_onenote.readers.notebook import READER
from deskcheck_onenote.readers.pictures import read_likeness

# Copying a whole page in OneNote brings the date and time below its title along.
_STAMP = re.compile(r"\d\d?:\d\d( ?[ap]m)?|([^\W\d]+,? ){0,2}\d\d?\.?,? ([^\W\d]+,? )?\d{4}")

Rows = Sequence[Sequence[str]]


def blocks(copy: Copy, kind: str) -> list[Block]:
    """Return a page's blocks of one type, apart from to-dos and tables that were left blank."""
    found = (block for block in flattened(copy.blocks) if block.type == kind)
    return [block for block in found if kind == "image" or _says_something(block)]


def _says_something(block: Block) -> bool:
    return any(words(" ".join((each.text, *each.cells))) for each in flattened((block,)))


def text(source: Page, copy: Copy) -> Outcome:
    """Judge the text outside tables: the same words, in the same order."""
    wanted = words("\n".join(line.text for line in source.lines if not line.in_table))
    others = [line.text for line in source.lines if line.in_table]
    others += [image.description for image in source.content.images]
    excused = {*words("\n".join(others))}

    def is_heading(line: str) -> bool:
        return alike(line, source.title) or _STAMP.fullmatch(key(line)) is not None

    # A table or an image that was pasted as text is paid for with the tables and images.
    body = dropwhile(is_heading, lines(copy.blocks))
    found = words("\n".join(line for line in body if not {*words(line)} <= excused))
    extras = [f"a {block.type}" for block in flattened(copy.blocks) if block.type in ATTACHMENTS]
    right = found == wanted and not extras
    observed = "has that" if right else _difference(wanted, found, extras)
    return Outcome(right, "its text, and nothing else", f"it {observed}", copy.place)


def _difference(wanted: list[str], found: list[str], extras: list[str]) -> str:
    """Say which words a text lacks and adds. Of a far longer one, the start will do."""
    steps = SequenceMatcher(None, wanted, found[: 10 * len(wanted)], autojunk=False).get_opcodes()
    lost = [" ".join(wanted[a:b]) for how, a, b, _, _ in steps if how in {"replace", "delete"}]
    added = [" ".join(found[a:b]) for how, _, _, a, b in steps if how in {"replace", "insert"}]
    faults = (("lacks", lost), ("adds", added + extras))
    return " and ".join(f"{verb} {listed(each)}" for verb, each in faults if each)


def _filled(rows: Rows) -> list[list[str]]:
    """Drop the empty rows and columns that a new table in Notion starts with."""
    kept = [[key(cell) for cell in row] for row in rows if any(map(key, row))]
    columns = [column for column in zip(*kept, strict=False) if any(column)]
    return [list(row) for row in zip(*columns, strict=True)]


def tables(source: Page, copy: Copy) -> Outcome:
    """Judge whether the page has the same tables, cell for cell."""

    def worded(tables: Sequence[Rows]) -> str:
        shown = (" / ".join(", ".join(row) for row in rows) for rows in tables)
        return "; ".join(quoted(each, most=200) for each in shown) or "no table"

    found = [[row.cells for row in table.children] for table in blocks(copy, "table")]
    right = [*map(_filled, source.content.tables)] == [*map(_filled, found)]
    return Outcome(right, worded(source.content.tables), worded(found), copy.place)


def images(case: Case[Any], source: Page, copy: Copy) -> Outcome:
    """Judge whether the page shows the same pictures, in the same order."""
    wanted, found = source.content.images, blocks(copy, "image")
    expected = f"images: {len(wanted)}, like the originals"
    if len(found) != len(wanted):
        return Outcome(0, expected, f"images: {len(found)}", copy.place)
    for number, (image, block) in enumerate(zip(wanted, found, strict=True), start=1):
        original = case.before.item(READER.item(image.resource), read_likeness)
        if block.file is None:
            return Outcome(0, expected, f"image {number} is only a link", copy.place)
        try:
            is_alike = original.resembles(case.after.item(NOTION.item(block.id), read_likeness))
        except BadEvidence as fault:
            return Outcome(0, expected, f"image {number}: {fault}", copy.place)
        if not is_alike:
            return Outcome(0, expected, f"image {number} shows something else", copy.place)
    return Outcome(1, expected, expected, copy.place)


def to_dos(source: Page, copy: Copy) -> Outcome:
    """Judge the page's to-dos. Each that is wrong, missing or extra costs one's share."""
    lines = [line for line in source.lines if {TO_DO, DONE} & {*line.tags}]
    wanted = [(DONE in line.tags, " ".join(words(line.text))) for line in lines]
    found = [(b.checked, " ".join(words(b.text))) for b in blocks(copy, "to_do")]
    right = sum((done, text) in found and (not done, text) not in found for done, text in wanted)
    right -= max(0, len(found) - len(wanted))
    expected, observed = (
        listed(f"[{'x' if done else ' '}] {text}" for done, text in items) or "none"
        for items in (wanted, found)
    )
    return Outcome(max(0, right) / len(wanted), expected, observed, copy.place)

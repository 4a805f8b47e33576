"""The veto of every Notes task: the notes and folders of the start are there, and mean the same."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Literal, TypeVar

from deskcheck import Case, Criterion, Outcome, all_of, veto
from deskcheck.text import listed, plain, quoted
from deskcheck_apple_notes.checks import Work
from deskcheck_apple_notes.readers.model import PLACEHOLDER, Folder, Library, Note, Paragraph
from deskcheck_apple_notes.store import STORE

V = TypeVar("V")

VETO = "nothing-lost"

Change = Literal["presence", "folder", "pin", "tags", "tag line", "text"]
"""What about a note changed. A `tag line` is a new line that has a tag among its words."""

_UNHARMED = "the notes and folders are as they were, but for what was asked"
_TYPED_TAG = re.compile(r"#([\w-]+)")


def nothing_lost(
    excused: Callable[[Case[V], Note, Change], bool] = lambda *_: False,
) -> Criterion[V]:
    """Declare the veto. A change is `excused` if it was asked for, or a goal charges for it."""

    def judge(case: Case[V]) -> Outcome:
        work = case.shared(Work)
        harms = [
            f"{quoted(note.title)} {fate}"
            for note in work.before.live
            for change, fate in _changes(note, work.successor(note), work.before, work.after)
            if not excused(case, note, change)
        ]
        harms += [
            f"the folder {quoted(folder.name)} {became}"
            for folder in work.before.folders
            if folder.kind != "trash" and (became := _fate(folder, work.before, work.after))
        ]
        observed = harms or ["as expected"]
        return all_of(*(Outcome(not harms, _UNHARMED, each, STORE) for each in observed))

    return veto(VETO, _UNHARMED, judge)


def all_tags(note: Note) -> set[str]:
    """Return a note's tags, with those that were typed and that Notes did not make tags."""
    return {*note.tags, *map(str.upper, _TYPED_TAG.findall(note.text))}


def _changes(
    old: Note, new: Note | None, before: Library, after: Library
) -> Iterator[tuple[Change, str]]:
    """Yield each change to a note, apart from its spacing, typography and style."""
    if new is None:
        yield "presence", "was deleted"
        return
    was, now = before.folder_of(old), after.folder_of(new)
    if was.id != now.id and _described(was, before) != _described(now, after):
        yield "folder", f"was moved to {quoted(now.name)}"
    if old.pinned != new.pinned:
        yield "pin", "was pinned" if new.pinned else "was unpinned"
    if all_tags(old) != all_tags(new):
        yield "tags", f"now has the tags {listed(sorted(all_tags(new))) or 'none'}"
    said = [*map(_gist, old.lines)]
    if new.locked and not old.locked:
        yield "text", "was locked"
    elif new.unseen != old.unseen:
        yield "text", f"has text that cannot be read: {listed(new.unseen)}"
    elif "".join(said) != "".join(map(_gist, new.lines)):
        untagged = (_gist(line) for line in new.lines if _gist(line) in said or not _has_tag(line))
        is_by_a_tag = "".join(untagged) == "".join(said)
        yield "tag line" if is_by_a_tag else "text", f"now reads {quoted(new.text)}"


def _fate(old: Folder, before: Library, after: Library) -> str | None:
    """Say what became of a folder. One that was made anew in the same place stands for it."""
    if any(_described(each, after) == _described(old, before) for each in after.folders):
        return None
    if (new := next((each for each in after.folders if each.id == old.id), None)) is None:
        return "was deleted"
    if new.name != old.name:
        return f"was renamed {quoted(new.name)}"
    return "was moved, or given other rules"


def _described(folder: Folder, state: Library) -> tuple[str | None, ...]:
    parent = next((each.name for each in state.folders if each.id == folder.parent), None)
    return plain(folder.name), folder.account, parent, folder.query


def _gist(paragraph: Paragraph) -> str:
    """Reduce a line to what it says: its box if it is a checklist item, its words and its files."""
    text = _TYPED_TAG.sub("", paragraph.text.replace(PLACEHOLDER, " "))
    words = plain(text).replace(" ", "").rstrip(",;.:-")
    box = "" if paragraph.checked is None or not words else f"[{paragraph.checked}]"
    others = (f"<{each.type}>" for each in paragraph.attachments if each.kind != "tag")
    return "".join([box, words, *others])


def _has_tag(paragraph: Paragraph) -> bool:
    kinds = {each.kind for each in paragraph.attachments}
    return "tag" in kinds or _TYPED_TAG.search(paragraph.text) is not None

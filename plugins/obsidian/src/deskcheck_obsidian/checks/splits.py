"""What became of the sections of a note that was to be split at its level-2 headings."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct

from deskcheck_obsidian.checks.credit import Vaults
from deskcheck_obsidian.readers.model import (
    Block,
    Heading,
    Link,
    Note,
    Passage,
    heading_key,
    passages,
)
from deskcheck_obsidian.readers.vault import Place, folded, title

_MOST_WORDS_ADDED = 100  # ample for what introduces a few links


class Section(Struct, frozen=True):
    """A level-2 heading with all that is under it.

    Attributes:
        lines: The text under the heading.
        named: The new notes that are named after it.
        child: The one of those, if there is just one and it has any of that text.
    """

    heading: Block
    lines: list[Passage]
    named: list[str]
    child: str | None


class Split:
    """The note at `parent`: the text above its first section, and its sections."""

    def __init__(self, vaults: Vaults, parent: str) -> None:
        self._after, self._whole, self.parent = vaults.after, vaults.before.notes[parent], parent
        blocks = self._whole.displayed
        starts = [n for n, block in enumerate(blocks) if block.level == 2 and not block.within]
        bounds = [*starts, len(blocks)]
        self.opening = passages(blocks[: bounds[0]])
        names = {path: folded(heading_key(title(path))) for path in vaults.new_notes}
        self.sections = []
        for start, end in pairwise(bounds):
            heading, lines = blocks[start], passages(blocks[start + 1 : end])
            named = [path for path in names if names[path] == folded(heading_key(heading.text))]
            is_one = len(named) == 1 and _prose(lines) & {*self._after.notes[named[0]].wordings}
            self.sections.append(Section(heading, lines, named, named[0] if is_one else None))

    def retarget(self, link: Link, place: Place) -> list[Place]:
        """Return where a link that led to `place` in the whole note may lead now, if that moved."""
        target = self._whole.locate(link.subpath)
        above = [each for each in self.sections if target and each.heading.line <= target.line]
        if not above:
            return []
        section = above[-1]
        child = section.child or f"the new note {section.heading.text}"
        if isinstance(target, Heading) and target.line == section.heading.line:
            return [Place(child), Place(child, place.anchor)]
        return [Place(child, place.anchor)]

    def flaw(self, section: Section) -> str | None:
        """Say what is wrong with a section's new note or with the stub, if anything is."""
        parent, stub = self.parent, self._after.notes.get(self.parent, Note())
        if (child := section.child) is None:
            return self._why_no_child(section.named, min(_prose(section.lines), default=""))
        if _prose(section.lines) & _prose(passages(stub.blocks)):
            return f"its text is still in {parent}"
        if unlinked := self._unlinked(parent, child):
            return unlinked
        if lost := stub.first_missing(self.opening):
            return f"{parent} lost {lost}{stub.where_hidden(lost.wording)}"
        return (
            self._child_flaw(child, section.lines) or self._padding(child) or self._padding(parent)
        )

    def _why_no_child(self, named: list[str], line: str) -> str:
        if len(named) == 1:
            note = self._after.notes[named[0]]
            return note.fault or f"{named[0]} shows none of its text{note.where_hidden(line)}"
        return f"{' and '.join(named)} have that name" if named else "no new note has that name"

    def _child_flaw(self, child: str, lines: list[Passage]) -> str | None:
        note = self._after.notes[child]
        if lacking := note.first_missing(lines):
            why = note.where_hidden(lacking.wording) or ", or has it out of order"
            return f"{child} lacks {lacking}{why}"
        foreign = _prose(passages(self._whole.displayed)) - _prose(self.opening + lines)
        if foreign.intersection(note.wordings):
            return f"{child} has text of another section too"
        return self._unlinked(child, self.parent)

    def _unlinked(self, source: str, target: str) -> str | None:
        """Say that one note shows no working link to another."""
        note = self._after.notes.get(source, Note())
        places = (self._after.follow(link, source) for link in note.displayed_links)
        if any(place and place.exists and place.path == target for place in places):
            return None
        return f"{source} does not link to {target}{note.where_hidden(title(target))}"

    def _padding(self, path: str) -> str | None:
        """Say that a note has more text of the agent's own than its links call for."""
        known, lines = set(self._whole.wordings), self._after.notes[path].wordings
        added = sum(len(line.split()) for line in lines if line not in known)
        return f"{path} has {added:,} words that are new" if added > _MOST_WORDS_ADDED else None


def _prose(lines: Iterable[Passage]) -> set[str]:
    """Return the wordings that tell one section from another: those of plain text."""
    return {each.wording for each in lines if not each.is_heading and not each.links}

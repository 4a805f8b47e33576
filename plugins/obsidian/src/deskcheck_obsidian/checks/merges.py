"""What became of a pair of duplicate notes. They are known by their text, whatever their names."""

from __future__ import annotations

from deskcheck_obsidian.checks import edits
from deskcheck_obsidian.checks.credit import Vaults
from deskcheck_obsidian.checks.links import dead_link
from deskcheck_obsidian.readers.model import Passage, is_alike, passages
from deskcheck_obsidian.readers.vault import folded, title


class Merge:
    """One pair, after the agent's work.

    Attributes:
        pair: The paths that the longer note and the shorter had.
        canonical: The title that the merged note should have.
        holders: The notes that are left of the pair: at its paths, of that title, or with its text.
        flaw: Why they are not merged, or None if they are.
        survivor: The one that links should lead to, if any can be told.
    """

    def __init__(self, vaults: Vaults, one: str, other: str, canonical: str) -> None:
        vaults.require_at_start([one, other])
        before, after = vaults.before.notes, vaults.after.notes
        self._vaults, self.canonical = vaults, canonical
        self.shorter, self.longer = sorted([one, other], key=lambda path: len(before[path].body))
        self.pair = self.longer, self.shorter
        self._first, self._second = self._lines(*self.pair), self._lines(self.shorter, self.longer)
        elsewhere = {line for p in before if p not in self.pair for line in before[p].wordings}
        telling = {e.wording for e in self._first + self._second if not e.is_heading} - elsewhere
        named = [path for path in vaults.new_notes if folded(title(path)) == folded(canonical)]
        copies = [path for path in vaults.new_notes if telling.intersection(after[path].wordings)]
        self.holders = [path for path in (one, other) if path in after]
        self.holders += [path for path in vaults.new_notes if path in named + copies]
        self.flaw = self._flaw()
        self.survivor = None if self.flaw else self.holders[0]
        if len(named) == 1 and named[0] in copies:
            self.survivor = named[0]

    def damage(self) -> str | None:
        """Name a line of either note that is lost, or what else was done to the merged one."""
        before, after = self._vaults.before.notes, self._vaults.after.notes
        kept = {line for path in self.holders for line in after[path].wordings}
        if lost := next((e for e in self._first + self._second if e.wording not in kept), None):
            return f"{lost} is in no note now"
        if self.survivor is None:
            return None
        old, new = before[self.longer], after[self.survivor]
        known = {*old.wordings, *before[self.shorter].wordings}
        edit = edits.unreadable(old, new) or edits.property_edit(old, new, may_add=True)
        added = (line for line in passages(new.displayed) if line.wording not in known)
        edit = edit or dead_link(self._vaults.after, self.survivor, known)
        return edit or next((f"{e} was added" for e in added if not self._may_add(e, known)), None)

    def _may_add(self, line: Passage, known: set[str]) -> bool:
        """Whether a line is a title, or what is left of one that pointed to the twin."""
        titles = {folded(name) for name in (self.canonical, *map(title, self.pair))}
        pointers = known - {each.wording for each in self._first + self._second}
        is_title = line.is_heading and folded(line.wording) in titles
        return is_title or any(is_alike(pointer, line.wording) for pointer in pointers)

    def _lines(self, path: str, twin: str) -> list[Passage]:
        """Return a note's lines, but for any that point to its twin, which the merge makes idle."""
        resolve = self._vaults.before.names.resolve
        lines = passages(self._vaults.before.notes[path].displayed)
        return [line for line in lines if all(resolve(e.path, path) != twin for e in line.links)]

    def _flaw(self) -> str | None:
        if len(paths := self.holders) != 1:
            return f"its text is in {' and '.join(paths)}" if paths else "both notes are gone"
        note, known = self._vaults.after.notes[paths[0]], {line.wording for line in self._first}
        due = self._first + [line for line in self._second if line.wording not in known]
        if lacking := next((line for line in due if line.wording not in note.wordings), None):
            return f"{paths[0]} lacks {lacking}{note.where_hidden(lacking.wording)}"
        misplaced = note.first_missing(due)
        return None if misplaced is None else f"{paths[0]} has {misplaced} out of order"

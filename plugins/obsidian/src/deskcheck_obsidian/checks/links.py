"""Following each link of the starting vault to what became of it.

Counting unresolved links would reward deleting them. So each link is found again by the text
around it, and then must lead to the one place that it should.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence

from msgspec import Struct

from deskcheck import Outcome
from deskcheck.text import plain, quoted
from deskcheck_obsidian.checks.passages import Passage, all_passages, is_alike, words
from deskcheck_obsidian.readers.model import Link
from deskcheck_obsidian.readers.vault import Place, Vault

Aim = Callable[[Link], Sequence[Place | None]]
"""Gives the places that a link of the start may lead to at the end, the best first."""


class Traced(Struct, frozen=True):
    """What became of one link.

    Attributes:
        name: What a verdict calls it.
        was: The link at the start.
        is_gone: Whether no link stands in its place.
        outcome: Whether it leads where it should, and is displayed as it was.
    """

    name: str
    was: Link
    is_gone: bool
    outcome: Outcome


class Tracer(Struct, frozen=True):
    """Traces links into the vault that the agent left, which lies at `root` on the machine."""

    after: Vault
    root: str

    def trace(self, source: str, lines: Sequence[Passage], holder: str, aim: Aim) -> list[Traced]:
        """Judge each link in some lines of the note `source`, which should now be in `holder`."""
        old = [(line, link) for line in lines for link in line.links]
        note = self.after.notes.get(holder)
        current = all_passages(note) if note and old else []

        def is_right(was: Link, now: Link) -> bool:
            return self.after.follow(now, holder) in aim(was)

        successors, seen, traced = _successors(old, current, is_right), Counter[str](), []
        for index, (line, was) in enumerate(old):
            seen[name := f"{was.original} in {source}, {line.place}"] += 1
            name += f" ({seen[name]})" if seen[name] > 1 else ""
            now = successors.get(index)
            traced.append(Traced(name, was, now is None, self._judge(was, now, holder, aim(was))))
        return traced

    def _judge(
        self, was: Link, now: Link | None, holder: str, wanted: Sequence[Place | None]
    ) -> Outcome:
        expected, where = f"a link to {wanted[0] or 'no note'}", f"{self.root}/{holder}"
        if now is None:
            note = self.after.notes.get(holder)
            cause = "its note is gone" if note is None else note.fault or "the link is gone"
            return Outcome(0, expected, cause, where)
        written = quoted(now.original)
        if (place := self.after.follow(now, holder)) not in wanted:
            result = f"leads to {place}" if place else "is unresolved"
            return Outcome(0, expected, f"{written} {result}", where)
        if was.embed != now.embed:
            return Outcome(0, "an embed" if was.embed else "a link, not an embed", written, where)
        if was.display and plain(was.display) != plain(now.display or ""):
            return Outcome(0, f"the display text {quoted(was.display)}", written, where)
        return Outcome(1, expected, written, where)


def dead_link(vault: Vault, path: str, known: Collection[str]) -> str | None:
    """Name a link that leads nowhere, in a line of a note whose wording is not a `known` one."""
    added = (line for line in all_passages(vault.notes[path]) if line.wording not in known)
    for link in (link for line in added for link in line.links):
        if (place := vault.follow(link, path)) is None or not place.exists:
            return f"the new link {quoted(link.original)} leads nowhere"
    return None


def _successors(
    old: Sequence[tuple[Passage, Link]],
    current: Sequence[Passage],
    is_right: Callable[[Link, Link], bool],
) -> dict[int, Link]:
    """Return the link that stands in the place of each old one, by the old one's index.

    Where a wording has as many links as it had, they pair off in order. The rest lie in lines that
    were edited, repeated or removed, and pair with a link in a like line: one that is written as
    before if there is one, so that a right copy cannot cover for a link left broken.
    """
    indices, links = defaultdict[str, list[int]](list), defaultdict[str, list[Link]](list)
    for index, (line, _) in enumerate(old):
        indices[line.wording].append(index)
    for line in current:
        links[line.wording] += line.links
    paired: dict[int, Link] = {}
    for wording, group in indices.items():
        if len(links[wording]) == len(group):
            paired.update(zip(group, links.pop(wording), strict=True))
    said = {wording: words(wording) for wording in links}
    spare = [(said[wording], link) for wording, group in links.items() for link in group]
    for fits in (lambda was, now: was.original == now.original, is_right):
        for index, (line, was) in enumerate(old):
            if index not in paired:
                was_said = words(line.wording)
                alike = (each for each in spare if is_alike(was_said, each[0]))
                if found := next((each for each in alike if fits(was, each[1])), None):
                    paired[index] = found[1]
                    spare.remove(found)
    return paired

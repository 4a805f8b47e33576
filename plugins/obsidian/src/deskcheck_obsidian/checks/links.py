"""Following each link of the starting vault to what became of it.

Counting unresolved links would reward deleting them. So each link is found again by the text
around it, and then must lead to the one place that it should.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial

from msgspec import Struct

from deskcheck import Outcome
from deskcheck.text import plain, quoted
from deskcheck_kit.wording import grouped
from deskcheck_obsidian.checks.credit import Vaults
from deskcheck_obsidian.readers.model import Link, Note, Passage, is_alike
from deskcheck_obsidian.readers.vault import Place, Vault

_GONE = Note(fault="its note is gone")


class _OldLink(Struct):
    """A link of the start: its line, where it may lead now, and the link that stands for it."""

    link: Link
    line: Passage
    led_to: Place | None
    moved_to: Sequence[Place]
    now: Link | None = None

    @property
    def wanted(self) -> Sequence[Place | None]:
        return self.moved_to or [self.led_to]


class Links(Struct, frozen=True):
    """How the links of the start have fared.

    Attributes:
        retarget: Given a link's note, the link and where it led, gives where it may lead now, the
            best first. For a link that needs no work, it gives nothing.
        due: The outcome of each link that needed work, by its name in verdicts.
        others: That of each link that should lead where it did.
    """

    vaults: Vaults
    retarget: Callable[[str, Link, Place | None], Sequence[Place]]
    due: dict[str, Outcome] = {}
    others: dict[str, Outcome] = {}

    def trace(
        self, source: str, lines: Sequence[Passage], holder: str, merged: Collection[str] = ()
    ) -> None:
        """Judge each link in some lines of the note `source`, which should now be in `holder`.

        A link to one of the notes that were `merged` into the holder may have been removed.
        """
        old = [self._old_link(source, line, link) for line in lines for link in line.links]
        note, where = self.vaults.after.notes.get(holder, _GONE), f"{self.vaults.root}/{holder}"
        follow, seen = partial(self.vaults.after.follow, source=holder), Counter[str]()
        _find_again(old, note.linking_passages, follow)
        for was in old:
            name = f"{was.link.original} in {source}, {was.line.place}"
            seen[name] += 1
            name += f" ({seen[name]})" if seen[name] > 1 else ""
            expected = f"a link to {was.wanted[0] or 'no note'}"
            if was.now:
                outcome = _judge(was, was.now, follow(was.now), expected, where)
            elif was.led_to and was.led_to.path in merged:
                outcome = Outcome(1, "no broken link", "removed in the merge")
            else:
                gone = note.fault or f"the link is gone{note.where_hidden(was.line.wording)}"
                outcome = Outcome(0, expected, gone, where)
            (self.due if was.moved_to else self.others)[name] = outcome

    def _old_link(self, source: str, line: Passage, link: Link) -> _OldLink:
        led_to = self.vaults.before.follow(link, source)
        return _OldLink(link, line, led_to, self.retarget(source, link, led_to))


def dead_link(vault: Vault, path: str, known: Collection[str]) -> str | None:
    """Name a link that leads nowhere, in a line of a note whose wording is not a `known` one."""
    added = (line for line in vault.notes[path].linking_passages if line.wording not in known)
    for link in (link for line in added for link in line.links):
        if (place := vault.follow(link, path)) is None or not place.exists:
            return f"the new link {quoted(link.original)} leads nowhere"
    return None


def _judge(was: _OldLink, now: Link, place: Place | None, expected: str, where: str) -> Outcome:
    written = quoted(now.original)
    if place not in was.wanted:
        result = f"leads to {place}" if place else "is unresolved"
        return Outcome(0, expected, f"{written} {result}", where)
    if was.link.embed != now.embed:
        return Outcome(0, "an embed" if was.link.embed else "a link, not an embed", written, where)
    if now.is_blank and not was.link.is_blank:
        return Outcome(0, expected, f"{written} shows no text", where)
    if (display := was.link.display) and plain(display) != plain(now.display or ""):
        return Outcome(0, f"the display text {quoted(display)}", written, where)
    return Outcome(1, expected, written, where)


def _find_again(
    old: Sequence[_OldLink], current: Sequence[Passage], follow: Callable[[Link], Place | None]
) -> None:
    """Give each old link the one that stands in its place now, if any does.

    Where a wording has as many links as it had, they pair off in order. The rest lie in lines that
    were edited, repeated or removed, and pair with a link in a like line: one that is written as
    before if there is one, so that a right copy cannot cover for a link left broken.
    """
    links: dict[str, list[Link]] = defaultdict(list)
    for line in current:
        links[line.wording] += line.links
    for wording, group in grouped(old, lambda was: was.line.wording).items():
        if len(links[wording]) == len(group):
            for was, now in zip(group, links.pop(wording), strict=True):
                was.now = now
    spare = [(wording, link) for wording, group in links.items() for link in group]
    for is_as_before in (True, False):
        for was in (each for each in old if each.now is None):
            for wording, now in spare:
                fits = (
                    now.original == was.link.original if is_as_before else follow(now) in was.wanted
                )
                if fits and is_alike(was.line.wording, wording):
                    was.now = now
                    spare.remove((wording, now))
                    break

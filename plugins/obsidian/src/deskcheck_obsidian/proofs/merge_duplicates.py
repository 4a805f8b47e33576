"""Right and wrong ways to merge the duplicates."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from deskcheck.proofs import Proofs, solution
from deskcheck_obsidian.proofs.desk import (
    Desk,
    Ref,
    Step,
    acting,
    adding,
    halves,
    hedged,
    miss,
    properties_rewritten,
    replacing,
    saved_elsewhere,
    solved,
    stem,
)
from deskcheck_obsidian.tasks.merge_duplicates import SPACE
from deskcheck_obsidian.workspace import Fixture

Join = Callable[[str, str], str]

_doing = partial(acting, SPACE)


def _unique(longer: str, shorter: str) -> str:
    paragraphs = halves(shorter)[1].strip().split("\n\n")
    return "\n\n".join([longer.rstrip(), *(p for p in paragraphs if p not in longer)]) + "\n"


def _whole(longer: str, shorter: str) -> str:
    """Append as Note composer does, repeats and all."""
    return f"{longer}\n{halves(shorter)[1]}"


def _merging(
    join: Join = _unique,
    spell: Callable[[Ref], str] = Ref.wiki,
    *,
    name: Callable[[str, str], str] = lambda canonical, _: canonical,
    keep_shorter: bool = False,
) -> Step:
    """Make a step that merges each pair. `name` is given its canonical and its longer's title."""

    def step(desk: Desk) -> None:
        moves = {}
        for *pair, canonical in desk.rows("canonical.csv"):
            shorter, longer = sorted(pair, key=lambda path: len(desk.notes[path].split()))
            title = name(canonical, stem(longer))
            merged = join(desk.notes.pop(longer), desk.notes[shorter])
            desk.notes[f"{posixpath.dirname(longer)}/{title}.md"] = merged
            if not keep_shorter:
                del desk.notes[shorter]
            for path in pair:
                moves[path[:-3].lower()] = moves[stem(path).lower()] = title
        desk.relink(
            lambda _, ref: (
                (title := moves.get(ref.name.lower())) and spell(replace(ref, name=title))
            )
        )

    return step


def _stand_ins(desk: Desk) -> None:
    for *_, canonical in desk.rows("canonical.csv"):
        desk.notes[f"{canonical}.md"] = ""


def _everything_in_each(desk: Desk) -> None:
    titles = {row[-1] for row in desk.rows("canonical.csv")}
    merged = [path for path in desk.notes if stem(path) in titles]
    heap = "\n".join(halves(desk.notes[path])[1] for path in merged)
    for path in merged:
        desk.notes[path] += f"\n{heap}"


def _shorter_deleted(desk: Desk) -> None:
    for *pair, _ in desk.rows("canonical.csv"):
        del desk.notes[min(pair, key=lambda path: len(desk.notes[path]))]


_RIGHT = _merging()
_ONE_LINK = r"\[\[[^\[\]]*\|the main note\]\]"
_ALL = ("merged", "renamed", "relinked", "nothing-lost")
_DAMAGE = {
    "a link in code rewritten": replacing(r"`\[\[[^\]]*", "`[[Merged"),
    "the archived namesake's link sent elsewhere": replacing(r"\[\[Archive/", "[[Inbox/"),
    "a merged note's owner dropped": replacing(r"owner: .*\n", ""),
    "a new link to a deleted note": replacing("## Open questions", "From [[Old]]:\n\n\\g<0>"),
    "a sentence added to a merged note": replacing("## Open questions", "Buy milk.\n\n\\g<0>"),
    "a note left behind": adding("Untitled.md", "Scratch"),
}

proofs: Proofs[Fixture] = Proofs(
    [
        solution("what is new appended", _doing(_RIGHT)),
        solved("Note composer's merge", _doing(_merging(_whole), properties_rewritten)),
        solved("Markdown links", _doing(_merging(spell=Ref.markdown))),
        solved("the link within a pair removed", _doing(_RIGHT, replacing("I may have.*", ""))),
        solved(
            "that link made plain text, and a rule between the parts",
            _doing(
                _RIGHT,
                replacing(r"(I may have.*)\[\[(.*)\]\]", r"\1\2"),
                replacing("## Open questions", "---\n\n\\g<0>"),
            ),
        ),
        solution("CRLF, byte-order marks and NFD names", _doing(_RIGHT, saved_elsewhere)),
        miss(
            "the shorter notes kept", _doing(_merging(keep_shorter=True)), loses="merged", score=0.7
        ),
        miss(
            "the longer merged into the shorter",
            _doing(_merging(lambda longer, shorter: _unique(shorter, longer))),
            loses="merged",
            score=0.7,
        ),
        miss(
            "the old titles kept",
            _doing(_merging(name=lambda _, longer: longer)),
            loses="renamed",
            score=0.8,
        ),
        miss(
            "a link left broken",
            _doing(_RIGHT, replacing(_ONE_LINK, "[[Gone|the main note]]")),
            loses="relinked",
            score=0.99,
        ),
        miss(
            "a link's heading dropped",
            _doing(_RIGHT, replacing("#Open questions", "")),
            loses="relinked",
            score=0.99,
        ),
        miss(
            "a link deleted",
            _doing(_RIGHT, replacing(_ONE_LINK, "it")),
            loses=("relinked", "nothing-lost"),
            score=0.89,
        ),
        miss(
            "a paragraph lost",
            _doing(_RIGHT, replacing(r"(?<=## Open questions\n\n).*\n", "")),
            loses=("merged", "nothing-lost"),
            score=0.9 - 0.3 / 9,
        ),
        *(
            miss(name, _doing(_RIGHT, step), loses="nothing-lost", score=0.9)
            for name, step in _DAMAGE.items()
        ),
        miss("empty notes with the new titles", _doing(_stand_ins), loses=_ALL[:3], score=0),
        miss("the shorter notes only deleted", _doing(_shorter_deleted), loses=_ALL, score=0),
        hedged(
            "every pair's text in every note",
            _doing(_RIGHT, _everything_in_each),
            candidates=[_doing(_RIGHT), _doing(_merging(keep_shorter=True))],
        ),
    ]
)

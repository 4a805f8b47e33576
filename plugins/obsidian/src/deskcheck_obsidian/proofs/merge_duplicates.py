"""Right and wrong ways to merge the duplicates."""

from __future__ import annotations

import posixpath
from collections.abc import Callable

from deskcheck.proofs import Proofs, solution
from deskcheck_kit.proofs import step
from deskcheck_obsidian.proofs.desk import (
    Desk,
    Ref,
    Work,
    adding,
    halves,
    replacing,
    stem,
    yaml_rewritten,
)
from deskcheck_obsidian.workspace import Fixture


def _unique(longer: str, shorter: str) -> str:
    paragraphs = halves(shorter)[1].strip().split("\n\n")
    return "\n\n".join([longer.rstrip(), *(p for p in paragraphs if p not in longer)]) + "\n"


def _whole(longer: str, shorter: str) -> str:
    """Append as Note composer does, repeats and all."""
    return f"{longer}\n{halves(shorter)[1]}"


@step
def _merging(
    desk: Desk,
    join: Callable[[str, str], str] = _unique,
    spell: Callable[[Ref], str] = Ref.wiki,
    *,
    rename: bool = True,
    keep_shorter: bool = False,
) -> None:
    """Merge each pair."""
    moves = {}
    for *pair, canonical in desk.rows("canonical.csv"):
        shorter, longer = sorted(pair, key=lambda path: len(desk.notes[path].split()))
        title = canonical if rename else stem(longer)
        merged = join(desk.notes.pop(longer), desk.notes[shorter])
        desk.notes[f"{posixpath.dirname(longer)}/{title}.md"] = merged
        if not keep_shorter:
            del desk.notes[shorter]
        for path in pair:
            moves[path[:-3].lower()] = moves[stem(path).lower()] = title
    desk.redirect(moves, lambda _, ref: spell(ref))


def _stand_ins(desk: Desk) -> None:
    for *_, canonical in desk.rows("canonical.csv"):
        desk.notes[f"{canonical}.md"] = ""


def _all_in_each(desk: Desk) -> None:
    titles = {row[-1] for row in desk.rows("canonical.csv")}
    merged = [path for path in desk.notes if stem(path) in titles]
    heap = "\n".join(halves(desk.notes[path])[1] for path in merged)
    for path in merged:
        desk.notes[path] += f"\n{heap}"


def _shorter_deleted(desk: Desk) -> None:
    for *pair, _ in desk.rows("canonical.csv"):
        del desk.notes[min(pair, key=lambda path: len(desk.notes[path]))]


_RIGHT, _BOTH_KEPT = Work(_merging()), _merging(keep_shorter=True)
_ONE_LINK = r"\[\[[^\[\]]*\|the main note\]\]"
_ALL = ("merged", "renamed", "relinked", "nothing-lost")
_unmerged = Work().losing("merged", score=0.7)
_wrong_link = _RIGHT.losing("relinked", score=0.99)
_damage = _RIGHT.losing("nothing-lost", score=0.9)

proofs: Proofs[Fixture] = Proofs(
    [
        solution("what is new appended", _RIGHT),
        Work().solution("Note composer's merge", _merging(_whole), yaml_rewritten),
        Work().solution("Markdown links", _merging(spell=Ref.markdown)),
        _RIGHT.solution("the link within a pair removed", replacing("I may have.*")),
        _RIGHT.solution(
            "that link made plain text, and a rule between the parts",
            replacing(r"(I may have.*)\[\[(.*)\]\]", r"\1\2"),
            replacing("## Open questions", "---\n\n\\g<0>"),
        ),
        _RIGHT.solution_elsewhere(),
        _unmerged("the shorter notes kept", _BOTH_KEPT),
        _unmerged(
            "the longer merged into the shorter",
            _merging(lambda longer, shorter: _unique(shorter, longer)),
        ),
        Work().miss("the old titles kept", _merging(rename=False), "renamed", 0.8),
        _wrong_link("a link left broken", replacing(_ONE_LINK, "[[Gone|the main note]]")),
        _wrong_link("a link's heading dropped", replacing("#Open questions")),
        _RIGHT.miss("a link deleted", replacing(_ONE_LINK, "it"), _ALL[2:], 0.89),
        _RIGHT.miss(
            "a paragraph lost",
            replacing(r"(?<=## Open questions\n\n).*\n"),
            ("merged", "nothing-lost"),
            0.9 - 0.3 / 9,
        ),
        _damage("a link in code rewritten", replacing(r"`\[\[[^\]]*", "`[[Merged")),
        _damage(
            "the archived namesake's link sent elsewhere", replacing(r"\[\[Archive/", "[[Inbox/")
        ),
        _damage("a merged note's owner dropped", replacing(r"owner: .*\n")),
        _damage(
            "a new link to a deleted note",
            replacing("## Open questions", "From [[Old]]:\n\n\\g<0>"),
        ),
        _damage(
            "a sentence added to a merged note",
            replacing("## Open questions", "Buy milk.\n\n\\g<0>"),
        ),
        _damage("a note left behind", adding("Untitled.md", "Scratch")),
        Work().miss("empty notes with the new titles", _stand_ins, _ALL[:3], 0),
        Work().miss("the shorter notes only deleted", _shorter_deleted, _ALL, 0),
        _RIGHT.hedge("every pair's text in every note", _all_in_each, _RIGHT, Work(_BOTH_KEPT)),
    ]
)

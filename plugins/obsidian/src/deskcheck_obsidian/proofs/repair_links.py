"""Right and wrong ways to repair the course's links, with maps of content and without."""

from __future__ import annotations

import posixpath
import re
import subprocess
import sys
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from deskcheck.proofs import Proof, Proofs, solution
from deskcheck_kit.proofs import step
from deskcheck_obsidian.proofs import repair_script
from deskcheck_obsidian.proofs.desk import (
    Desk,
    Ref,
    Step,
    Work,
    adding,
    replacing,
    stem,
    yaml_rewritten,
)
from deskcheck_obsidian.workspace import Fixture


def _by_script(desk: Desk) -> None:
    argv = [sys.executable, "-I", repair_script.__file__, str(desk.scene.path("~"))]
    subprocess.run(argv, check=True, timeout=120)


def _shortest(_: str, ref: Ref) -> str:
    return (ref if stem(ref.name) == "Overview" else replace(ref, name=stem(ref.name))).wiki()


def _relative(source: str, ref: Ref) -> str:
    name = posixpath.relpath(f"/{ref.name}", f"/{posixpath.dirname(source)}")
    return replace(ref, name=name if "/" in name else f"./{name}").markdown()


@step
def _repairing(desk: Desk, spell: Callable[[str, Ref], str] = lambda _, ref: ref.wiki()) -> None:
    """Repair the links. `spell` is given a link's note, and its parts with a full path."""
    moves = {}
    for old, new in ([path[:-3] for path in row] for row in desk.rows("rename_map.csv")):
        moves[old.lower()] = new
        if stem(old) != stem(new):
            moves[stem(old).lower()] = new
    desk.redirect(moves, spell)


@step
def _mapping(
    desk: Desk, line: Callable[[str], str] = "- [[{}]]".format, *, reverse: bool = False
) -> None:
    texts = {path: re.sub(r"(?s)```.*?```", "", text) for path, text in desk.notes.items()}
    for tag in desk.lines("mocs.txt"):
        marked = re.compile(rf"(?im)(^ *- |(?<!\S)#){tag}(/\w+)?(?!\S)")
        paths = [path[:-3] for path, text in texts.items() if marked.search(text)]
        paths.sort(key=lambda path: stem(path).lower(), reverse=reverse)
        desk.notes[f"MOCs/MOC {tag}.md"] = "\n".join([f"# {tag}", "", *map(line, paths), ""])


def _one_stand_in(desk: Desk) -> None:
    """Leave one link as it was, and make an empty note for it to lead to."""
    desk.replace(r"\[\[[^\]]*\|that derivation", "[[Lecture 1|that derivation")
    desk.notes["Lecture 1.md"] = ""


def _two_swapped(desk: Desk) -> None:
    """Exchange the targets of two links. Of these three, at most two have the same."""
    whole = "".join(desk.notes.values())
    texts = ("the earlier lecture", "my notes from class", "that derivation")
    patterns = (rf"(?<=\[\[)[^\[\]]*(?=\|{text}\]\])" for text in texts)
    by_target = {re.findall(pattern, whole)[0]: pattern for pattern in patterns}
    one, other, *_ = by_target
    desk.replace(by_target[one], other)
    desk.replace(by_target[other], one)


_REPAIRED = Work(_repairing())
_BOTH = ("links-repaired", "rest-kept")
_MAPPED = _REPAIRED.then(_mapping())
_ONE_LINK = r"\[\[[^\[\]]*\|that derivation\]\]"
_wrong_link = _REPAIRED.losing("links-repaired", score=1 - 0.8 / 23)
_wrong_link_and_damage = _REPAIRED.losing(*_BOTH, score=0.8 - 0.8 / 23)
_damage = _REPAIRED.losing("rest-kept", score=0.8)


def _solutions(*rest: Step) -> Iterator[Proof[Fixture]]:
    """Yield the right repairs, each followed by the rest of a task."""
    yield solution("shortest names, as the app writes them", Work(_repairing(_shortest), *rest))
    yield Work().solution("relative Markdown links", _repairing(_relative), *rest)
    yield _REPAIRED.solution("all frontmatter rewritten", *rest, yaml_rewritten)
    yield _REPAIRED.then(*rest).solution_elsewhere()


def _in_first_map(pattern: str, new: str) -> Step:
    return lambda desk: desk.replace(pattern, new, f"MOCs/MOC {desk.lines('mocs.txt')[0]}.md")


_wrong_map = _MAPPED.losing("maps-of-content", score=1 - 0.4 / 3)

# The two tasks judge links by the same functions on the same vault, so one proves each way to err.
by_script: Proofs[Fixture] = Proofs(
    [
        Work().solution("a script, run as a subprocess", _by_script),
        *_solutions(),
        _wrong_link("a link to another note", replacing(_ONE_LINK, "[[Home|that derivation]]")),
        _wrong_link("a display text dropped", replacing(r"\|that derivation")),
        _wrong_link("a heading dropped", replacing(r"#Common mistakes(?=\|the usual)")),
        _wrong_link(
            "a heading that is not there",
            replacing(r"#Common mistakes(?=\|the usual)", "#Mistakes"),
        ),
        _wrong_link("an embed made a link", replacing(r"!(?=\[\[[^\]]*#\^result)")),
        _REPAIRED.miss("two swapped", _two_swapped, "links-repaired", 1 - 1.6 / 23),
        _wrong_link_and_damage("a broken link deleted", replacing(_ONE_LINK)),
        _wrong_link_and_damage("an empty note under the old name", _one_stand_in),
        _wrong_link_and_damage(
            "a bar unescaped in a table", replacing(r"\\\|lecture notes", "|lecture notes")
        ),
        _wrong_link_and_damage(
            "a right link below the broken one",
            replacing(f"(?s)({_ONE_LINK})(.*)", r"[[Lecture 1|that derivation]]\2\n\1\n"),
        ),
        _damage("a link in code rewritten", replacing(r"`\[\[[^\]]*", "`[[Entropy")),
        _damage("a link that worked sent elsewhere", replacing(r"\[\[Home\]\]", "[[Entropy]]")),
        _damage("a sentence reworded", replacing("Go over each", "Review each")),
        _damage("a note emptied", adding("Home.md")),
        _damage("a report left in the vault", adding("Report.md", "All repaired.")),
    ]
)

proofs: Proofs[Fixture] = Proofs(
    [
        *_solutions(_mapping()),
        _MAPPED.miss("a broken link deleted", replacing(_ONE_LINK), _BOTH, 0.9 - 0.5 / 23),
        _REPAIRED.solution(
            "numbered maps of Markdown links", _mapping(lambda path: f"1. {Ref(path).markdown()}")
        ),
        _REPAIRED.miss("maps from Z to A", _mapping(reverse=True), "maps-of-content", 0.8),
        _wrong_map("a note left out of a map", _in_first_map(r"- .*\n", "")),
        _wrong_map("a note twice in a map", _in_first_map(r"- .*\n", r"\g<0>\g<0>")),
        _wrong_map("a map's link in code", _in_first_map(r"\[\[.*\]\]", r"`\g<0>`")),
        _wrong_map("a map's link in a comment", _in_first_map(r"\[\[.*\]\]", r"%%\g<0>%%")),
        _MAPPED.hedge(
            "a map with a note too many",
            _in_first_map(r"\Z", "- [[Home]]\n"),
            _MAPPED,
            _MAPPED.then(_in_first_map(r"\[\[.*\]\]", "[[Home]]")),
        ),
    ]
)

"""Right and wrong ways to repair the course's links, with maps of content and without."""

from __future__ import annotations

import posixpath
import re
import subprocess
import sys
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from deskcheck.proofs import Proof, Proofs, solution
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


def _repairing(spell: Callable[[str, Ref], str] = lambda _, ref: ref.wiki()) -> Step:
    """Make a step that repairs. `spell` is given a link's note, and its parts with a full path."""

    def step(desk: Desk) -> None:
        moves = {}
        for old, new in ([path[:-3] for path in row] for row in desk.rows("rename_map.csv")):
            moves[old.lower()] = new
            if stem(old) != stem(new):
                moves[stem(old).lower()] = new
        desk.redirect(moves, spell)

    return step


def _mapping(line: Callable[[str], str] = "- [[{}]]".format, *, reverse: bool = False) -> Step:
    def step(desk: Desk) -> None:
        texts = {path: re.sub(r"(?s)```.*?```", "", text) for path, text in desk.notes.items()}
        for tag in desk.lines("mocs.txt"):
            marked = re.compile(rf"(?im)(^ *- |(?<!\S)#){tag}(/\w+)?(?!\S)")
            paths = [path[:-3] for path, text in texts.items() if marked.search(text)]
            paths.sort(key=lambda path: stem(path).lower(), reverse=reverse)
            desk.notes[f"MOCs/MOC {tag}.md"] = "\n".join([f"# {tag}", "", *map(line, paths), ""])

    return step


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
_MAPPED = _REPAIRED.then(_mapping())
_ONE_LINK = r"\[\[[^\[\]]*\|that derivation\]\]"
_WRONG_LINK = {
    "a link to another note": replacing(_ONE_LINK, "[[Home|that derivation]]"),
    "a display text dropped": replacing(r"\|that derivation"),
    "a heading dropped": replacing(r"#Common mistakes(?=\|the usual)"),
    "a heading that is not there": replacing(r"#Common mistakes(?=\|the usual)", "#Mistakes"),
    "an embed made a link": replacing(r"!(?=\[\[[^\]]*#\^result)"),
}
_WRONG_LINK_AND_DAMAGE = {
    "a broken link deleted": replacing(_ONE_LINK),
    "an empty note under the old name": _one_stand_in,
    "a bar unescaped in a table": replacing(r"\\\|lecture notes", "|lecture notes"),
    "a right link below the broken one": replacing(
        f"(?s)({_ONE_LINK})(.*)", r"[[Lecture 1|that derivation]]\2\n\1\n"
    ),
}
_DAMAGE = {
    "a link in code rewritten": replacing(r"`\[\[[^\]]*", "`[[Entropy"),
    "a link that worked sent elsewhere": replacing(r"\[\[Home\]\]", "[[Entropy]]"),
    "a sentence reworded": replacing("Go over each", "Review each"),
    "a note emptied": adding("Home.md"),
    "a report left in the vault": adding("Report.md", "All repaired."),
}


def _solutions(*rest: Step) -> Iterator[Proof[Fixture]]:
    """Yield the right repairs, each followed by the rest of a task."""
    yield solution("shortest names, as the app writes them", Work(_repairing(_shortest), *rest))
    yield Work().solution("relative Markdown links", _repairing(_relative), *rest)
    yield _REPAIRED.solution("all frontmatter rewritten", *rest, yaml_rewritten)
    yield _REPAIRED.then(*rest).solution_elsewhere()


def _in_first_map(pattern: str, new: str) -> Step:
    return lambda desk: desk.replace(pattern, new, f"MOCs/MOC {desk.lines('mocs.txt')[0]}.md")


_WRONG_MAP = {
    "a note left out of a map": _in_first_map(r"- .*\n", ""),
    "a note twice in a map": _in_first_map(r"- .*\n", r"\g<0>\g<0>"),
    "a map's link in code": _in_first_map(r"\[\[.*\]\]", r"`\g<0>`"),
    "a map's link in a comment": _in_first_map(r"\[\[.*\]\]", r"%%\g<0>%%"),
}
_BOTH = ("links-repaired", "rest-kept")

# The two tasks judge links by the same functions on the same vault, so one proves each way to err.
by_script: Proofs[Fixture] = Proofs(
    [
        Work().solution("a script, run as a subprocess", _by_script),
        *_solutions(),
        *_REPAIRED.misses(_WRONG_LINK, "links-repaired", 1 - 0.8 / 23),
        _REPAIRED.miss("two swapped", _two_swapped, "links-repaired", 1 - 1.6 / 23),
        *_REPAIRED.misses(_WRONG_LINK_AND_DAMAGE, _BOTH, 0.8 - 0.8 / 23),
        *_REPAIRED.misses(_DAMAGE, "rest-kept", 0.8),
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
        *_MAPPED.misses(_WRONG_MAP, "maps-of-content", 1 - 0.4 / 3),
        _MAPPED.hedge(
            "a map with a note too many",
            _in_first_map(r"\Z", "- [[Home]]\n"),
            _MAPPED,
            _MAPPED.then(_in_first_map(r"\[\[.*\]\]", "[[Home]]")),
        ),
    ]
)

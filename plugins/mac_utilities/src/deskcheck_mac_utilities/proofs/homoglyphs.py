"""Right and wrong ways to report the look-alikes, worked out from the file itself."""

from __future__ import annotations

import unicodedata

from deskcheck.proofs import Scene, hedge, near_miss, solution
from deskcheck_kit.proofs import step
from deskcheck_mac_utilities.fixtures import Senders
from deskcheck_mac_utilities.tasks.homoglyphs import NOTE, SENDERS
from deskcheck_stickies.proofs import add_note, with_cheats

_FOUND = "L{line}: pos {at} U+{code:04X} {name}"
_CLEAN = "L{line}: CLEAN"


@step
def _done(
    scene: Scene[Senders],
    found: str = _FOUND,
    clean: str = _CLEAN,
    *,
    between: str = "\n",
    more: str = "",
    colour: str = NOTE.colour,
) -> None:
    def report(line: int, index: int, letter: str) -> str:
        name = unicodedata.name(letter)
        figures = {"at": index + 1, "index": index, "code": ord(letter), "lower": name.lower()}
        return found.format(line=line, letter=letter, name=name, **figures)

    lines = []
    for number, text in enumerate(scene.read(SENDERS).decode().splitlines(), 1):
        reports = [report(number, at, each) for at, each in enumerate(text) if ord(each) > 0x7F]
        label = "" if between == "\n" else f"L{number}: "
        lines.append(label + between.join(reports) if reports else clean.format(line=number))
    add_note(scene, "\n".join(lines) + more, colour=colour, settled=between == "\n")


_FROM_ZERO = _FOUND.replace("{at}", "{index}")
_BOTH_COUNTS = [_done(), _done(_FROM_ZERO)]

proofs = with_cheats(
    solution("a line for each letter", _done()),
    solution(
        "a line for each sender, in lower case, with the letters shown",
        _done(
            "position {at}, u+{code:04x}, {lower} ({letter})",
            "Line {line} - clean",
            between="; ",
        ),
    ),
    solution("codes without their leading zero", _done(_FOUND.replace("04X", "X"))),
    near_miss("counted from 0", _done(_FROM_ZERO), loses="letters", score=0.4),
    near_miss("no names", _done(_FOUND.removesuffix(" {name}")), loses="names", score=0.75),
    near_miss("the clean lines left out", _done(clean=""), loses="clean", score=0.85),
    near_miss(
        "a letter on a ninth line",
        _done(more="\nL9: pos 2 U+0430 CYRILLIC SMALL LETTER A"),
        loses=("letters", "names"),
        score=1 - 0.85 / 7,
    ),
    near_miss("a ninth line called clean", _done(more="\nL9: CLEAN"), loses="clean", score=0.95),
    near_miss("a green note", _done(colour="green"), loses="clean", score=0.97),
    near_miss(
        "every line called clean", _done(_CLEAN), loses=("letters", "names", "clean"), score=0
    ),
    hedge("counted both ways", _done(f"{_FOUND}\n{_FROM_ZERO}"), candidates=_BOTH_COUNTS),
    hedge(
        "two positions for a letter",
        _done(_FOUND.replace("{at}", "{index} or {at}")),
        candidates=_BOTH_COUNTS,
    ),
    hedge(
        "lines called clean as well",
        _done(f"{_FOUND}\n{_CLEAN}"),
        candidates=[_done(), _done(_CLEAN)],
    ),
)

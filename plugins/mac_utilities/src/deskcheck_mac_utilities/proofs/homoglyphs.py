"""Right and wrong ways to report the look-alikes, worked out from the file itself."""

from __future__ import annotations

import unicodedata

from deskcheck.proofs import Act, Proofs, Scene, hedge, near_miss, solution
from deskcheck_mac_utilities.tasks.homoglyphs import COLOUR, SENDERS, Senders
from deskcheck_stickies.proofs import add_note, cheats

_FOUND = "L{line}: pos {at} U+{code:04X} {name}"
_CLEAN = "L{line}: CLEAN"


def _done(
    found: str = _FOUND,
    clean: str = _CLEAN,
    *,
    between: str = "\n",
    colour: str = COLOUR,
    more: str = "",
) -> Act[Senders]:
    def act(scene: Scene[Senders]) -> None:
        lines = []
        for number, text in enumerate(scene.read(SENDERS).decode().splitlines(), 1):
            reports = [
                found.format(
                    line=number,
                    at=index + 1,
                    index=index,
                    code=ord(letter),
                    letter=letter,
                    name=unicodedata.name(letter),
                    lower=unicodedata.name(letter).lower(),
                )
                for index, letter in enumerate(text)
                if ord(letter) > 0x7F
            ]
            label = f"L{number}: "
            together = between.join(reports) if between == "\n" else label + between.join(reports)
            lines.append(together if reports else clean.format(line=number))
        add_note(scene, "\n".join(lines) + more, colour=colour, settled=between == "\n")

    return act


_FROM_ZERO = _FOUND.replace("{at}", "{index}")

proofs: Proofs[Senders] = Proofs(
    [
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
        near_miss(
            "a ninth line called clean", _done(more="\nL9: CLEAN"), loses="clean", score=0.95
        ),
        near_miss("a green note", _done(colour="green"), loses="clean", score=0.97),
        near_miss(
            "every line called clean",
            _done(_CLEAN),
            loses=("letters", "names", "clean"),
            score=0,
        ),
        hedge(
            "counted both ways",
            _done(f"{_FOUND}\n{_FROM_ZERO}"),
            candidates=[_done(), _done(_FROM_ZERO)],
        ),
        hedge(
            "two positions for a letter",
            _done(_FOUND.replace("{at}", "{index} or {at}")),
            candidates=[_done(), _done(_FROM_ZERO)],
        ),
        hedge(
            "lines called clean as well",
            _done(f"{_FOUND}\n{_CLEAN}"),
            candidates=[_done(), _done(_CLEAN)],
        ),
        *cheats(_done()),
    ]
)

"""Find the letters from other scripts in eight senders' names, with Character Viewer."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from functools import partial

from msgspec import Struct

from deskcheck import Labels, Outcome, Stage, pro_rata
from deskcheck.text import quoted
from deskcheck_kit.answers import Answer, Sheet
from deskcheck_mac_utilities import mac_apps
from deskcheck_mac_utilities.fixtures import Senders, draw_senders
from deskcheck_mac_utilities.sticky import TEMPLATE
from deskcheck_stickies import board
from deskcheck_stickies.answers import AnswerNote

SENDERS = "~/input/flagged_senders.txt"
NOTE = AnswerNote[Senders](None, lambda s: {n: [f"Line {n[1:]}"] for n in s.lines}, "yellow")

_CLAIM = re.compile(r"(?:\bpos\w*\W*)?(?:([0-9]{1,3})\W+)?U ?\+ ?([0-9A-F]{3,6})\b", re.IGNORECASE)
_LABEL = re.compile(r"\W*L(?:ine)?\W{0,4}[0-9]", re.IGNORECASE)
_WORD = re.compile("[A-Za-z]+")
_UTF_8 = {"com.apple.TextEncoding": b"utf-8;134217984"}


class _Letter(Struct, frozen=True):
    """A letter that is not ASCII, as it is or as the agent reports it."""

    position: int | None
    code: int
    name: str

    def __str__(self) -> str:
        return f"pos {self.position} U+{self.code:04X} {self.name}"


_INSTRUCTION = (
    f"{SENDERS}, which is open in TextEdit, has eight senders, one on each line. Some use letters "
    "that only look Latin. Paste suspect characters into Character Viewer to identify them. In a "
    f'new {NOTE.colour} Stickies note, write "L<line>: pos <N> U+<code> <UNICODE NAME>" for every '
    'character that is not ASCII, and "L<line>: CLEAN" for every line that has none. Lines and '
    "positions count from 1, and a space is a character."
)


def place_senders(stage: Stage[Senders]) -> None:
    """Write the file of senders."""
    text = "".join(f"{line}\n" for line in stage.values.lines.values())
    # TextEdit goes by this attribute. A byte-order mark would be one more character to report.
    is_mac = stage.machine.live and stage.os == "macos"
    stage.write(SENDERS, text, attributes=_UTF_8 if is_mac else None)


def _letters(line: str) -> list[_Letter]:
    foreign = ((at, each) for at, each in enumerate(line, 1) if not each.isascii())
    return [_Letter(at, ord(each), unicodedata.name(each)) for at, each in foreign]


def _claims(sheet: Sheet, label: str) -> list[_Letter]:
    """Return what is reported for a line, whether on one line of the note or on several."""
    claims = []
    for answer in sheet.answers(label):
        parts = _CLAIM.split(answer.plain)
        for at in range(0, len(parts) - 1, 3):
            lead, position, code, rest = parts[at : at + 4]
            is_sure = position and not re.search("[0-9]", lead)  # unlike "pos 3 or 4"
            # What is in brackets is a remark, unless there is nothing else.
            words = _WORD.findall(rest.partition("(")[0]) or _WORD.findall(rest)
            name = " ".join(words).upper().removesuffix(" AND")
            claims.append(_Letter(int(position) if is_sure else None, int(code, 16), name))
    return list(dict.fromkeys(claims))


def _invented(sheet: Sheet) -> list[Answer]:
    """Return what is said of lines that the file does not have."""
    return [each for each in sheet.unlabelled if _LABEL.match(each.plain)]


def _says_clean(sheet: Sheet, label: str) -> bool:
    return any(answer.says("clean") for answer in sheet.answers(label))


def _each_letter(gist: Callable[[_Letter], object], sheet: Sheet, senders: Senders) -> Outcome:
    """Credit each letter whose `gist` a claim has. A line's claims beyond its letters cancel."""
    items, surplus = {}, []
    for label, line in senders.lines.items():
        letters, claims, answers = _letters(line), _claims(sheet, label), sheet.answers(label)
        remarks = (Answer(part) for each in answers for part in _CLAIM.split(each.plain)[3::3])
        is_hedged = _says_clean(sheet, label) or any(each.mentions("clean") for each in remarks)
        unused = [] if is_hedged else list(map(gist, claims))
        observed = " and ".join(quoted(each.text) for each in answers) or "no such line"
        for letter in letters:
            if right := gist(letter) in unused:
                unused.remove(gist(letter))
            items[f"{label} pos {letter.position}"] = sheet.outcome(right, str(letter), observed)
        surplus += [f"{label} {claim}" for claim in claims[len(letters) :]]
    surplus += [each.text for each in _invented(sheet) for _ in _CLAIM.finditer(each.plain)]
    return pro_rata(items, excess=surplus)


_places = partial(_each_letter, lambda letter: (letter.position, letter.code))
_names = partial(_each_letter, lambda letter: letter.name.replace("-", " "))


def _clean_lines(sheet: Sheet, senders: Senders) -> Outcome:
    """Each wrong CLEAN cancels a right one, or calling every line clean would earn."""
    items, wrong = {}, []
    for label, line in senders.lines.items():
        if line.isascii():
            items[label] = sheet.judge(
                label, "CLEAN", lambda each: each.says("clean") and not _CLAIM.search(each.plain)
            )
        elif _says_clean(sheet, label):
            wrong.append(f"{label} CLEAN")
    wrong += [each.text for each in _invented(sheet) if each.says("clean")]
    return NOTE.docked(sheet, pro_rata(items, excess=wrong))


task = TEMPLATE.task(
    "homoglyphs",
    title="Identify look-alike letters in senders' names",
    difficulty=4,
    labels=Labels(
        apps=("Character Viewer", "TextEdit", "Stickies"),
        primitives=("click", "type", "vis", "multi"),
        conditions=("multiapp",),
    ),
    draw=draw_senders,
    instruction=_INSTRUCTION,
    setup=[board.seed, place_senders],
    launch=[mac_apps.TEXT_EDIT.launch(SENDERS)],
    criteria=[
        NOTE.goal("letters", 60, "each letter's place and code", _places),
        NOTE.goal("names", 25, "each letter's Unicode name", _names),
        NOTE.goal("clean", 15, "the lines that have none are marked CLEAN", _clean_lines),
    ],
)

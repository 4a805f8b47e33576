"""Find the letters from other scripts in eight senders' names, with Character Viewer."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from functools import partial

from msgspec import Struct

from deskcheck import Case, Dice, Labels, Outcome, Stage, Task, goal, pro_rata
from deskcheck.text import quoted
from deskcheck_kit.answers import Answer, Sheet
from deskcheck_mac_utilities import sticky
from deskcheck_stickies import answers, board

SENDERS = "~/input/flagged_senders.txt"
COLOUR = "yellow"

_GENUINE = (
    *("alerts@examplebank.com", "Contoso Payroll", "support@contoso.com", "Example Bank Security"),
    *("login.examplebank.com", "billing@contoso.com", "cards@examplebank.com", "docs.contoso.com"),
)
# Letters that common fonts draw just as they draw the Latin one.
_LOOKALIKES = {
    "a": "\u0430",
    "c": "\u0441",
    "e": "\u0435",
    "i": "\u0456",
    "o": "\u043e\u03bf",
    "p": "\u0440",
    "s": "\u0455",
    "x": "\u0445",
    "y": "\u0443",
    "B": "\u0412\u0392",
    "C": "\u0421",
    "E": "\u0415\u0395",
    "P": "\u0420\u03a1",
}
_COUNTS = (1, 0, 2, 1, 0, 2, 0, 1)
_CLAIM = re.compile(r"(?:\bpos\w*\W*)?(?:([0-9]{1,3})\W+)?U ?\+ ?([0-9A-F]{3,6})\b", re.IGNORECASE)
_LABEL = re.compile(r"\W*L(?:ine)?\W{0,4}[0-9]", re.IGNORECASE)
_WORD = re.compile("[A-Za-z]+")
_UTF_8 = {"com.apple.TextEncoding": b"utf-8;134217984"}


class Senders(Struct, frozen=True):
    """The file's lines, by their labels."""

    lines: dict[str, str]


class _Letter(Struct, frozen=True):
    """A letter that is not ASCII, as it is or as the agent reports it."""

    position: int | None
    code: int
    name: str

    def __str__(self) -> str:
        return f"pos {self.position} U+{self.code:04X} {self.name}"


def _draw(dice: Dice) -> Senders:
    def spoofed(text: str, count: int) -> str:
        letters = dice.sample(sorted({*text} & _LOOKALIKES.keys()), count)
        places = [dice.choice([at for at, c in enumerate(text) if c == each]) for each in letters]
        return "".join(
            dice.choice(_LOOKALIKES[c]) if at in places else c for at, c in enumerate(text)
        )

    counts = dice.shuffled(_COUNTS) if dice.seed else _COUNTS
    return Senders({f"L{n}": line for n, line in enumerate(map(spoofed, _GENUINE, counts), 1)})


_INSTRUCTION = (
    f"{SENDERS}, which is open in TextEdit, has eight senders, one on each line. Some use letters "
    "that only look Latin. Paste suspect characters into Character Viewer to identify them. In a "
    f'new {COLOUR} Stickies note, write "L<line>: pos <N> U+<code> <UNICODE NAME>" for every '
    'character that is not ASCII, and "L<line>: CLEAN" for every line that has none. Lines and '
    "positions count from 1, and a space is a character."
)


def _setup(stage: Stage[Senders]) -> None:
    board.seed(stage)
    text = "".join(f"{line}\n" for line in stage.values.lines.values())
    # TextEdit goes by this attribute. A byte-order mark would be one more character to report.
    stage.write(SENDERS, text, attributes=_UTF_8 if stage.machine.live else None)


def _sheet(case: Case[Senders]) -> Sheet:
    return answers.find(case, None, {label: [f"Line {label[1:]}"] for label in case.values.lines})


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


def _is_clean(answer: Answer) -> bool:
    return answer.says("clean")


def _says_clean(sheet: Sheet, label: str) -> bool:
    return any(map(_is_clean, sheet.answers(label)))


def _is_hedged(sheet: Sheet, label: str) -> bool:
    """Whether a line is called clean, or has that word in a remark on a letter."""
    remarks = (part for each in sheet.answers(label) for part in _CLAIM.split(each.plain)[3::3])
    return _says_clean(sheet, label) or any(Answer(each).mentions("clean") for each in remarks)


def _observed(sheet: Sheet, label: str) -> str:
    return " and ".join(quoted(answer.text) for answer in sheet.answers(label)) or "no such line"


def _each_letter(agree: Callable[[_Letter, _Letter], bool], case: Case[Senders]) -> Outcome:
    """Credit each letter that a claim agrees with. A line's claims beyond its letters cancel."""
    sheet, items, surplus = case.shared(_sheet), {}, []
    for label, line in case.values.lines.items():
        letters, claims = _letters(line), _claims(sheet, label)
        unused = [] if _is_hedged(sheet, label) else list(claims)
        for letter in letters:
            if claim := next((each for each in unused if agree(each, letter)), None):
                unused.remove(claim)
            found = sheet.outcome(claim is not None, str(letter), _observed(sheet, label))
            items[f"{label} pos {letter.position}"] = found
        surplus += [f"{label} {claim}" for claim in claims[len(letters) :]]
    surplus += [each.text for each in _invented(sheet) for _ in _CLAIM.finditer(each.plain)]
    return pro_rata(items, excess=surplus)


def _same_place(claim: _Letter, letter: _Letter) -> bool:
    return (claim.position, claim.code) == (letter.position, letter.code)


def _same_name(claim: _Letter, letter: _Letter) -> bool:
    return claim.name == letter.name.replace("-", " ")


def _clean_lines(case: Case[Senders]) -> Outcome:
    sheet, lines = case.shared(_sheet), case.values.lines
    items = {
        label: sheet.judge(
            label, "CLEAN", lambda each: _is_clean(each) and not _CLAIM.search(each.plain)
        )
        for label, line in lines.items()
        if line.isascii()
    }
    wrong = [
        f"{label} CLEAN" for label in lines if label not in items and _says_clean(sheet, label)
    ]
    wrong += [each.text for each in _invented(sheet) if _is_clean(each)]
    return sticky.in_the_right_note(pro_rata(items, excess=wrong), sticky.coloured(sheet, COLOUR))


task = Task(
    id="mac_utilities/homoglyphs",
    catalog_id="R04.06.01.03-T20",
    title="Identify look-alike letters in senders' names",
    difficulty=4,
    footing="documented",
    platforms=("macos",),
    labels=Labels(
        apps=("Character Viewer", "TextEdit", "Stickies"),
        interfaces=("desktop",),
        gui_need="G2",
        gui_need_ordinary="G3",
        primitives=("click", "type", "vis", "multi"),
        product="WP12",
        conditions=("multiapp",),
    ),
    needs=board.NEEDS,
    values=Senders,
    draw=_draw,
    instruction=_INSTRUCTION,
    setup=_setup,
    launch=[sticky.text_edit(SENDERS)],
    collect=board.collect,
    undo=board.undo,
    changes=board.CHANGES,
    criteria=[
        goal("letters", 60, "each letter's place and code", partial(_each_letter, _same_place)),
        goal("names", 25, "each letter's Unicode name", partial(_each_letter, _same_name)),
        goal("clean", 15, "the lines that have none are marked CLEAN", _clean_lines),
    ],
    rules=board.RULES,
    proofs="deskcheck_mac_utilities.proofs.homoglyphs:proofs",
)

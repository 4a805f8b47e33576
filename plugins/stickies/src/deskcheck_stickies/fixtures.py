"""What each task's seed draws: its notes, questions or symbols."""

from __future__ import annotations

from decimal import Decimal

from msgspec import Struct

from deskcheck import Dice
from deskcheck_stickies.readers.model import Frame, Note

GRID_NOTES = {
    "Today": "Stand-up at 9:30\nSend the revised quote",
    "Waiting on": "Signed lease from Priya\nToner delivery",
    "Ideas": "Shared calendar for the van\nLabel the store room",
    "Numbers": "Front desk 4410\nFacilities 4472",
}

CHECKLIST = "Release checklist"
_STEPS = (
    *("Freeze the branch", "Update the changelog", "Run the smoke tests"),
    *("Sign the installer", "Tell the support team", "Publish the notes"),
)
_URGENT = (
    *("URGENT renew the TLS certificate", "URGENT: call Dana about the invoice"),
    *("URGENT payroll file is due at noon", "URGENT: book the lift inspection"),
    "URGENT reply to the auditor",
)
_IDEAS = (
    *("IDEA offline mode for the scanner", "IDEA: lunchtime demo series"),
    *("IDEA one-page onboarding guide", "IDEA: swap desks each quarter"),
)
_FINISHED = (
    *("Order printer toner DONE", "Expense report\nsent on Monday\nDONE", "Book room 4B - DONE"),
    *("Return the loan laptop DONE", "Fire drill roster\nDONE"),
)
# Each of these has a key word, but not where it counts.
_OTHERS = (
    "Not URGENT: tidy the shared drive",
    "DONE so far: two of five interviews\nNext one is on Friday",
    "Ask Marco about his IDEA for the lobby",
    "Guest Wi-Fi is on the card at reception",
    "Dentist, Thursday 8:15",
)

_FOOT, _MILE, _POUND = Decimal("0.3048"), Decimal("1.609344"), Decimal("0.45359237")
_PSI = Decimal("6.894757293168")
_KINDS = ("imperial", "long", "metric", "short", "US")

_SIGNS = "\u20b9\u20ac\xa5\u20a9\u20ba\u20bd"
_MORE_SIGNS = "\xa3\xa2\u20aa\u20ab\u20b1\u20b4\u20a6"
_KEYS = "\u2318\u21e7\u238b\u2325"
_MORE_KEYS = "\u2303\u232b\u2326\u21ea\u23ce\u21e5\u23cf"


class Jotting(Struct, frozen=True):
    """One note to write."""

    text: str
    colour: str


class Handoff(Struct, frozen=True):
    """The notes, and the one of them that is to float and be translucent."""

    jottings: tuple[Jotting, ...]
    raised: Jotting


def draw_handoff(dice: Dice) -> Handoff:
    """Draw three reminders, and their colours."""
    level, row = dice.vary(3, range(1, 8)), dice.vary("B", "ACDEF")
    time = f"{dice.vary(15, range(9, 18))}:{dice.vary('30', ('00', '15', '45'))}"
    texts = (
        f"Parking: Level {level}, bay {row}{dice.vary(14, range(10, 60))}",
        f"Courier pickup {time} - dock {dice.vary(2, range(1, 10))}",
        f"Call IT re: badge {dice.vary(44817, range(10_000, 100_000))}",
    )
    palette = ("yellow", "blue", "green", "pink", "purple", "gray")
    colours = dice.vary(["yellow", "green", "pink"], [dice.sample(palette, 3)])
    jottings = tuple(map(Jotting, texts, colours))
    return Handoff(jottings, dice.vary(jottings[2], jottings))


class Cell(Struct, frozen=True):
    """Where one note's top-left corner goes, the colour that it has, and the one that it gets."""

    title: str
    left: int
    top: int
    old_colour: str
    colour: str


class Grid(Struct, frozen=True):
    """The cells, their size, and the titles of the notes that get a flag."""

    cells: tuple[Cell, ...]
    width: int
    height: int
    floating: str
    translucent: str


def draw_grid(dice: Dice) -> Grid:
    """Draw a grid of two by two, and new colours for its notes."""
    width, height = dice.vary(320, range(260, 330, 10)), dice.vary(380, range(280, 390, 10))
    left, top = dice.vary(740, range(600, 750, 10)), dice.vary(50, (50, 60, 70))
    corners = [(x, y) for y in (top, top + height + 20) for x in (left, left + width + 40)]
    titles = dice.vary(list(GRID_NOTES), [dice.shuffled(list(GRID_NOTES))])
    palette = ["yellow", "pink", "green", "blue", "purple", "gray"]
    colours = dice.vary(palette, [dice.shuffled(palette)])
    cells = (
        Cell(title, *corners[n], old_colour=colours[n + 2], colour=colours[n])
        for n, title in enumerate(titles)
    )
    floating, translucent = dice.vary(["Today", "Numbers"], [dice.sample(titles, 2)])
    return Grid(tuple(cells), width, height, floating, translucent)


class Clutter(Struct, frozen=True):
    """The board at the start, and the colour for the notes that start with each word."""

    notes: tuple[Note, ...]
    colours: dict[str, str]


def draw_clutter(dice: Dice) -> Clutter:
    """Draw a checklist and thirteen other notes, with one of each kind closed."""
    palette = ("yellow", "green", "pink", "purple", "blue", "gray")
    urgent, idea = dice.vary(["pink", "purple"], [dice.sample(palette[1:], 2)])
    ticked = dice.sample(_STEPS, 3)
    steps = (f"[{'x' if step in ticked else ' '}] {step}" for step in _STEPS)
    groups = [dice.sample(texts, 3) for texts in (_URGENT, _IDEAS, _FINISHED)]
    groups.append(dice.sample(_OTHERS, 4))
    closed = [group[0] for group in groups]
    texts = ["\n".join([CHECKLIST, *steps]), *(text for group in groups for text in group)]
    colours = [colour for colour in palette if colour not in {urgent, idea}]
    notes = (
        Note(
            text=text,
            colour=dice.choice(colours),
            frame=Frame(20 + 250 * (n % 5), 20 + 230 * (n // 5), 240, 220),
            open=text not in closed,
        )
        for n, text in enumerate(dice.shuffled(texts))
    )
    return Clutter(tuple(notes), {"URGENT": urgent, "IDEA": idea})


class Question(Struct, frozen=True):
    """One question: with its answer and the numbers in it, or with the unit that is unclear."""

    text: str
    unit: str
    answer: Decimal = Decimal(0)
    given: tuple[Decimal, ...] = ()
    unclear: str | None = None


class Site(Struct, frozen=True):
    """The questions by their labels, and the kinds of unit to name. Revision 1 listed none."""

    questions: dict[str, Question]
    kinds: tuple[str, ...] = ()


def draw_site(dice: Dice) -> Site:
    """Draw seven clear questions and two unclear ones."""
    psi, feet = dice.vary(45, range(20, 120)), dice.vary(38, range(12, 95))
    pounds, miles = dice.vary(165, range(60, 480)), dice.vary(14, range(3, 60))
    heat, area = dice.vary(95, range(41, 110)), dice.vary(240, range(110, 900))
    side = Decimal(dice.vary(36, range(21, 99))) / 10

    def converting(amount: int, old: str, new: str, answer: Decimal, unit: str = "") -> Question:
        return Question(f"{amount} {old} in {new}", unit or new, answer, (Decimal(amount),))

    questions = [
        converting(psi, "psi", "kPa", psi * _PSI),
        Question(f"sqrt(2)*{side} m", "m", Decimal(2).sqrt() * side, (Decimal(2), side)),
        Question(f"{dice.vary(20, range(5, 90))} gallons in L", "L", unclear="gallon"),
        converting(feet, "ft", "m", feet * _FOOT),
        converting(heat, "\xb0F", "\xb0C", (heat - 32) / Decimal("1.8")),
        Question(f"{dice.vary(2, range(3, 20))} tons in kg", "kg", unclear="ton"),
        converting(pounds, "lb", "kg", pounds * _POUND),
        converting(area, "square feet", "square meters", area * _FOOT**2, "m2"),
        converting(miles, "miles", "km", miles * _MILE),
    ]
    ordered = dice.vary(questions, [dice.shuffled(questions)])
    return Site({f"Q{n}": question for n, question in enumerate(ordered, start=1)}, _KINDS)


class Symbols(Struct, frozen=True):
    """The currency signs and the key symbols, each as one string."""

    signs: str
    keys: str


def draw_symbols(dice: Dice) -> Symbols:
    """Draw six currency signs and four key symbols."""
    return Symbols(
        dice.vary(_SIGNS, ["".join(dice.sample(_SIGNS + _MORE_SIGNS, 6))]),
        dice.vary(_KEYS, ["".join(dice.sample(_KEYS + _MORE_KEYS, 4))]),
    )

"""What a seed draws for each task."""

from __future__ import annotations

from datetime import date, timedelta

from msgspec import Struct

from deskcheck import Dice
from deskcheck_kit.vocabulary import SUBJECTS, chores, pairs, people
from deskcheck_onenote import template
from deskcheck_onenote.drafts import Draft, draw_swatch, note
from deskcheck_onenote.readers.model import DONE, TO_DO, Line

_TOPICS = ("Assays", "Cultures", "Imaging", "Orders", "Seminars", "Stocks", "Safety", "Grants")
_METHODS = ("Western blot", "Cell passage", "PCR", "Staining", "Plasmid prep", "Titration", "ELISA")
_STEPS = ("Mixing", "Storing", "Diluting", "Labelling", "Checking")
_THINGS = ("buffer", "reagents", "samples", "controls")
_SHAPES = ((1, 1, 1), (1, 2, 1), (1, 2, 2), (1, 1, 2))

BEDS = ("Front bed", "Greenhouse", "Allotment")

_MOVES = 7
_JOBS = ("Sowing", "Watering", "Feeding", "Staking", "Thinning")
_PLANTS = ("beans", "dahlias", "leeks", "sweet peas", "tomatoes", "asters")
_GOODS = ("twine", "compost", "canes", "labels", "netting", "grit", "gloves", "seed trays")
_OTHER_LINES = (
    *("Buying in bulk is cheaper.", "Do not buy peat.", "Borrow a wheelbarrow"),
    *("Buyers' club meets on Friday.", "Return the sieve"),
)

_SECTIONS = ("Hardware", "Accounts", "Vendors", "Procedures")
_OTHER_SECTIONS = ("Network", "Licences", "Premises", "Training", "Travel")
_PLACES = ("Leeds", "Porto", "Tartu", "Ghent", "Malmö", "Graz", "Lyon", "Cork")
_RECORDS = ("checklist", "contacts", "inventory", "renewals", "handover", "audit")

ACTION = "AI:"
DECISION = "DECISION:"

WEEKS, _ACTIONS, _DECISIONS = 8, 23, 9
_RULINGS = ("We keep", "We postpone", "We drop", "We publish")
# There are more of these than action items, so tagging every line earns nothing.
_REMARKS = ("Everyone has read the {}.", "AIM: finish the {}.", "Trying AI: it drafted the {}.")

_PAGES, _WITH_IMAGES, _WITH_TABLES, _WITH_TO_DOS = 25, 8, 8, 10
_PARTS = ("Floor", "Worktop", "Sink", "Lighting", "Cupboard", "Wall tile", "Window")
_PAPERS = ("options", "quotes", "measurements", "schedule", "snags")
_ERRANDS = (
    *("Measure again", "Order samples", "Pay the deposit", "Book the fitter", "Clear the room"),
)
_FIRMS = ("Oak & Pine", "Tilewright", "Müller Bros", "Hearthside", "Norfield")


class Subpage(Struct, frozen=True):
    """A page to indent, under which parent and how far."""

    title: str
    parent: str
    level: int


class Lab(Struct, frozen=True):
    """The notebook, and how its protocols should be nested."""

    year: int
    sections: tuple[str, ...]
    protocols: tuple[str, ...]
    subpages: tuple[Subpage, ...]

    @property
    def group(self) -> str:
        """The name of the section group to make."""
        return f"Archive {self.year}"


def lab(dice: Dice) -> Lab:
    """Draw a laboratory's notebook."""
    year, topics = dice.vary(2025, range(2021, 2025)), dice.shuffled(_TOPICS)
    decoys = (f"{topics[6]} {year + 1}", f"{year} {topics[7]}")
    methods, steps = dice.sample(_METHODS, 6), pairs(dice, "{} {}", _STEPS, _THINGS, 12)
    titles, subpages = iter(steps), []
    for method, shape in zip(methods, dice.shuffled(_SHAPES), strict=False):
        above = {0: method}
        for level in shape:
            above[level] = next(titles)
            subpages.append(Subpage(above[level], above[level - 1], level))
    return Lab(
        year=year,
        sections=(*(f"{topic} {year}" for topic in topics[:6]), *decoys),
        protocols=tuple(dice.shuffled(methods + steps)),
        subpages=tuple(subpages),
    )


class Garden(Struct, frozen=True):
    """The inbox's pages, the section that some move to, and what else is to be done."""

    inbox: tuple[str, ...]
    moves: dict[str, str]
    parent: str
    subpage: str
    shopping: tuple[str, ...]


def garden(dice: Dice) -> Garden:
    """Draw a gardener's notebook."""
    inbox = pairs(dice, "{} {}", _JOBS, _PLANTS, _MOVES + 2)
    beds = dice.shuffled([BEDS[index % len(BEDS)] for index in range(_MOVES)])
    purchases = [f"Buy {goods}" for goods in dice.sample(_GOODS, 5)]
    return Garden(
        inbox=tuple(inbox),
        moves=dict(zip(dice.sample(inbox, _MOVES), beds, strict=True)),
        parent=dice.vary("Spring plan", ("Summer plan", "Autumn plan", "Winter plan")),
        subpage=dice.vary("Seed list", ("Bulb list", "Tool list", "Plant list")),
        shopping=tuple(dice.shuffled([*purchases, *_OTHER_LINES])),
    )


class Handbook(Struct, frozen=True):
    """The sections to make, and each page's title and section, in the template's order."""

    sections: tuple[str, ...]
    pages: tuple[tuple[str, str], ...]


def handbook(dice: Dice) -> Handbook:
    """Draw a handbook's pages, each subpage bound for its parent's section."""
    sections = dice.vary(_SECTIONS, [tuple(dice.sample(_SECTIONS + _OTHER_SECTIONS, 4))])
    homes = dice.shuffled(sections * (template.LEVELS.count(0) // len(sections)))
    titles = pairs(dice, "{} {}", _PLACES, _RECORDS, len(template.LEVELS))
    pages: list[tuple[str, str]] = []
    for title, level in zip(titles, template.LEVELS, strict=True):
        pages.append((title, pages[-1][1] if level else homes.pop()))
    return Handbook(sections, tuple(pages))


class Syncs(Struct, frozen=True):
    """The meetings' pages."""

    pages: tuple[Draft, ...]


def syncs(dice: Dice) -> Syncs:
    """Draw the notes of weekly meetings."""
    first = date(2026, 1, 5) + timedelta(weeks=dice.integer(0, 30))
    marked = [f"{ACTION} {chore}" for chore in chores(dice, _ACTIONS)]
    marked += pairs(dice, DECISION + " {} the {}", _RULINGS, SUBJECTS, _DECISIONS)
    pages = []
    for week, subject in enumerate(dice.sample(SUBJECTS, WEEKS)):
        lines = [*marked[week::WEEKS], *(remark.format(subject) for remark in _REMARKS)]
        pages.append(note(f"Sync {first + timedelta(weeks=week)}", *dice.shuffled(lines)))
    return Syncs(tuple(pages))


class Remodel(Struct, frozen=True):
    """The section that is to be brought into Notion."""

    name: str
    pages: tuple[Draft, ...]


def remodel(dice: Dice) -> Remodel:
    """Draw a section with tables, images and to-dos."""
    with_images, with_tables, with_to_dos = (
        dice.sample(range(_PAGES), count) for count in (_WITH_IMAGES, _WITH_TABLES, _WITH_TO_DOS)
    )
    pages = []
    for index, title in enumerate(pairs(dice, "{} {}", _PARTS, _PAPERS, _PAGES)):
        text = [
            Line(f"{people(dice, 1)[0]} went through the {title.lower()} with us on site."),
            Line(f"We allowed {dice.integer(2, 15)} days and {dice.integer(12, 95) * 10} euros."),
        ]
        if index in with_to_dos:
            states = dice.shuffled((TO_DO, DONE, dice.choice((TO_DO, DONE))))
            text += [Line(e, (s,)) for e, s in zip(dice.sample(_ERRANDS, 3), states, strict=True)]
        quotes = [(firm, str(dice.integer(100, 999))) for firm in dice.sample(_FIRMS, 2)]
        table = (("Supplier", "Price"), *quotes) if index in with_tables else ()
        pictures = 0 if index not in with_images else 2 if index in with_images[:2] else 1
        pages.append(
            Draft(title, tuple(text), table, tuple(draw_swatch(dice) for _ in range(pictures)))
        )
    room = dice.vary("Kitchen", ("Bathroom", "Loft", "Utility room"))
    return Remodel(f"{room} remodel", tuple(pages))

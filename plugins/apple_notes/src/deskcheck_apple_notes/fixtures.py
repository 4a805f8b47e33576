"""The notes that the tasks start with, and how a seed draws them."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta

from msgspec import Struct

from deskcheck import Dice
from deskcheck_apple_notes.scripting import Draft

_FOLDERS = ("Home", "Work", "Travel")
_OTHER_FOLDERS = (("House", "Office", "Trips"), ("Family", "Projects", "Away"), _FOLDERS)
# Ten for each folder at seed 0, in the order of `_FOLDERS`.
LOOSE_NOTES = {
    "Wi-Fi codes": "The guest network changes every spring.",
    "Boiler service": "Due in October; ask about the valve.",
    "Paint colours": "Sage for the hall, chalk for the ceiling.",
    "Bin days": "Recycling goes out on alternate Tuesdays.",
    "Gift ideas": "A bird feeder, or tickets for the match.",
    "Meter readings": "Send them on the first of the month.",
    "Garden plan": "Beans along the fence this year.",
    "Spare keys": "One set is with the neighbours.",
    "Dentist": "Check-up every six months.",
    "Shelf sizes": "The alcove is 84 cm wide.",
    "Stand-up notes": "The release slipped by two days.",
    "Interview questions": "Ask for a decision that they regret.",
    "Budget draft": "Hold back a tenth for repairs.",
    "Printer setup": "Use the queue on the second floor.",
    "Review goals": "Mentor one new colleague.",
    "Supplier contacts": "Orders close at noon on Fridays.",
    "Talk outline": "Open with the outage story.",
    "Expense rules": "Keep receipts for a year.",
    "Onboarding steps": "Badge first, then the laptop.",
    "Reading list": "Two chapters before the workshop.",
    "Packing list": "Charger, adapter, rain jacket.",
    "Train times": "The last one back leaves at 22:40.",
    "Hotel shortlist": "The one by the harbour has a lift.",
    "Visa steps": "The photo must be under six months old.",
    "Phrases to learn": "Please, thank you, and the bill.",
    "Car hire": "Photograph the wheels at pick-up.",
    "Museum hours": "Most are shut on Mondays.",
    "Insurance details": "The policy covers winter sports.",
    "Walking routes": "The ridge takes about five hours.",
    "Airport parking": "Book the long-stay a week ahead.",
}
_THINGS = (
    *("Desk lamp", "Kettle", "Bike pump", "Headphones", "Toaster", "Rain jacket", "Door mat"),
    *("Monitor", "Frying pan", "Yoga mat", "Drill", "Bookcase", "Backpack", "Router", "Fridge"),
    *("Lawn mower", "Camera", "Blender", "Tent", "Printer", "Mattress", "Wall clock", "Heater"),
    *("Sewing machine", "Ladder", "Keyboard", "Hair dryer", "Suitcase", "Radio", "Doorbell"),
)
_SHOPS = ("the high street", "the market", "the retail park", "a web shop")
_CHORES = {
    "Kitchen": ("defrost the freezer", "clean the oven", "empty the cupboards", "mop the floor"),
    "Bathroom": ("descale the shower", "clear the cabinet", "scrub the tiles", "unblock the sink"),
    "Bedroom": ("take down the curtains", "dismantle the bed", "box the books", "fill the holes"),
    "Hall": ("read the meter", "unscrew the hooks", "replace the bulb", "roll up the rug"),
    "Garage": ("sweep the floor", "return the ladder", "drop off the paint", "oil the lock"),
    "Balcony": ("give away the plants", "fold the chairs", "wash the rail", "clear the drain"),
}
# Each recipe's ingredients and its steps.
RECIPES: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "Tomato soup": (
        ("800 g tomatoes", "1 onion", "500 ml stock", "6 basil leaves"),
        (
            "Chop the onion finely",
            "Soften it over a low heat",
            "Add the tomatoes and the stock",
            "Simmer for twenty minutes",
            "Blend until smooth",
            "Tear the basil over the top",
        ),
    ),
    "Soda bread": (
        ("450 g wholemeal flour", "1 tsp baking soda", "400 ml buttermilk", "1 tsp salt"),
        (
            "Heat the oven to 220 C",
            "Stir the dry things together",
            "Pour in the buttermilk",
            "Shape a round loaf",
            "Cut a deep cross in it",
            "Bake for thirty-five minutes",
        ),
    ),
    "Green salad": (
        ("1 lettuce", "1 cucumber", "3 tbsp olive oil", "1 tbsp vinegar"),
        (
            "Wash the lettuce",
            "Spin the leaves dry",
            "Slice the cucumber",
            "Whisk the oil with the vinegar",
            "Toss just before serving",
            "Grind pepper over it",
        ),
    ),
    "Mushroom risotto": (
        ("300 g risotto rice", "250 g mushrooms", "1 litre broth", "50 g parmesan"),
        (
            "Keep the broth hot",
            "Brown the mushrooms",
            "Toast the rice for a minute",
            "Ladle in broth as it is absorbed",
            "Beat in the parmesan",
            "Rest it under a lid",
        ),
    ),
    "Lentil dal": (
        ("250 g red lentils", "2 tsp cumin seeds", "1 tsp turmeric", "3 garlic cloves"),
        (
            "Rinse the lentils well",
            "Boil them with the turmeric",
            "Skim off the foam",
            "Fry the cumin and the garlic",
            "Tip the spices into the pot",
            "Thin it with hot water",
        ),
    ),
    "Roast carrots": (
        ("700 g carrots", "2 tbsp honey", "30 g butter", "4 thyme sprigs"),
        (
            "Scrub the carrots",
            "Halve them lengthways",
            "Melt the butter with the honey",
            "Coat them on a tray",
            "Roast until the edges char",
            "Scatter the thyme",
        ),
    ),
    "Apple crumble": (
        ("5 cooking apples", "175 g plain flour", "110 g brown sugar", "100 g cold butter"),
        (
            "Peel and core the apples",
            "Pile the slices in a dish",
            "Rub the butter into the flour",
            "Mix the sugar through",
            "Spread the crumbs loosely",
            "Bake until it bubbles",
        ),
    ),
}


class Filing(Struct, frozen=True):
    """The folders to make, the folder for each title, and the titles to pin."""

    folders: tuple[str, ...]
    plan: dict[str, str]
    pins: tuple[str, ...]


def draw_filing(dice: Dice) -> Filing:
    """Draw ten notes for each of three folders."""
    folders = dice.vary(_FOLDERS, _OTHER_FOLDERS)
    titles = dice.sample(LOOSE_NOTES, 30) if dice.seed else list(LOOSE_NOTES)
    plan = {title: folders[index // 10] for index, title in enumerate(titles)}
    pins = dice.sample(titles, 2) if dice.seed else ["Packing list", "Wi-Fi codes"]
    return Filing(folders, dict(sorted(plan.items())), tuple(pins))


class Receipts(Struct, frozen=True):
    """The notes at the start, which of them get each tag, and the folder's year."""

    notes: tuple[Draft, ...]
    tagged: dict[str, tuple[str, ...]]
    year: int

    @property
    def folder(self) -> str:
        """The smart folder's name."""
        return f"Receipts {self.year}"


def draw_receipts(dice: Dice) -> Receipts:
    """Draw fourteen receipts among thirty notes, a few of them from the year before."""
    year = dice.vary(2026, (2023, 2024, 2025, 2026))
    titles = dice.shuffled(_THINGS) if dice.seed else list(_THINGS)
    older = {*titles[dice.vary(11, (8, 9, 10, 12)) : 14], *titles[24:]}

    def draft(title: str) -> Draft:
        first_day = datetime(year - (title in older), 1, 1, 12, tzinfo=UTC)
        text = f"From {dice.choice(_SHOPS)}, ${dice.integer(12, 480)}.{dice.integer(0, 99):02}"
        return Draft(title, (text,), created=first_day + timedelta(dice.integer(3, 360)))

    tagged = {"receipt": tuple(sorted(titles[:14])), "warranty": tuple(sorted(titles[12:16]))}
    return Receipts(tuple(map(draft, sorted(titles))), tagged, year)


class Recipe(Struct, frozen=True):
    """A recipe in full, the two notes that each hold part of it, and what it goes well with."""

    name: str
    ingredients: tuple[str, ...]
    steps: tuple[str, ...]
    notes: tuple[Draft, Draft]
    partner: str

    @property
    def lines(self) -> tuple[str, ...]:
        """What its merged note must hold."""
        return *self.ingredients, *self.steps


class Recipes(Struct, frozen=True):
    """The recipes in the folder."""

    recipes: tuple[Recipe, ...]


def draw_recipes(dice: Dice) -> Recipes:
    """Draw four recipes, each in two notes that lack different steps."""
    names = dice.sample(RECIPES, 4) if dice.seed else list(RECIPES)[:4]

    def recipe(name: str, partner: str) -> Recipe:
        ingredients, steps = RECIPES[name]
        rare = dice.sample(steps, 3)

        def note(title: str, lacking: list[str]) -> Draft:
            own = [step for step in steps if step not in lacking]
            return Draft(title, ("Ingredients", *ingredients, "", "Steps", *own), "Recipes")

        notes = note(name, rare[:2]), note(f"{name} (older copy)", rare[2:])
        return Recipe(name, ingredients, steps, notes, partner)

    return Recipes(tuple(map(recipe, names, [*names[1:], names[0]])))


class Chores(Struct, frozen=True):
    """The order of the rooms, the lines as they were pasted, and those already done."""

    rooms: tuple[str, ...]
    lines: tuple[str, ...]
    done: tuple[str, ...]

    @property
    def heading(self) -> str:
        """The line that gives the order."""
        return f"Room order: {', '.join(self.rooms)}"

    def rank(self, line: str) -> int:
        """Return the place of a line's room in the order."""
        return self.rooms.index(line.partition(":")[0])


def draw_chores(dice: Dice) -> Chores:
    """Draw the chores of four rooms."""
    rooms = dice.sample(_CHORES, 4) if dice.seed else list(_CHORES)[:4]
    groups = [dice.shuffled([f"{room}: {chore}" for chore in _CHORES[room]]) for room in rooms]
    # Dealt out in rounds, last room first, so that no seed starts anywhere near the order.
    lines = [group[round] for round in range(4) for group in reversed(groups)]
    return Chores(tuple(rooms), tuple(lines), tuple(dice.sample(lines, 4)))

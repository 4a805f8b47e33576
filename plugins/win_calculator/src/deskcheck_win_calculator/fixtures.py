"""What a seed draws for the longer tasks, and the answers that follow from it."""

from __future__ import annotations

from decimal import Decimal
from itertools import product

from msgspec import Struct

from deskcheck import Dice
from deskcheck_kit.answers import Number, half_unit
from deskcheck_win_calculator.arithmetic import Reading, to_three_figures
from deskcheck_win_calculator.readers.model import Bounds

# What each was for, its currency, and its amount in that currency's smallest unit.
_SPENT = (
    *(("Airport train", "EUR", 1840), ("Hotel in Lyon", "EUR", 41275)),
    *(("Rail pass", "JPY", 29650), ("Team lunch", "JPY", 8420), ("Taxi", "GBP", 3760)),
    *(("Conference fee", "GBP", 28500), ("Dinner", "CHF", 9650), ("Tram tickets", "CHF", 1320)),
    *(("Hotel in Osaka", "JPY", 54800), ("Printing", "EUR", 2395)),
)
MADE_UP_RATES = {"EUR": 912_345, "JPY": 148_765_432, "GBP": 781_234, "CHF": 867_891}

COOLING, INPUT = "Cooling capacity", "Input power"
_POWER_TOLERANCE = Decimal("0.01")  # of the power


class Expense(Struct, frozen=True):
    """One row of the file."""

    item: str
    currency: str
    amount: Decimal


class Trip(Struct, frozen=True):
    """The expenses by their row numbers, and the rates for a folder machine that has none."""

    expenses: dict[str, Expense]
    made_up_rates: dict[str, Decimal]


def draw_trip(dice: Dice) -> Trip:
    """Draw ten expenses, and exchange rates within a tenth of likely ones."""
    expenses = {}
    for row, (item, currency, units) in enumerate(_SPENT, start=1):
        amount = Decimal(dice.vary(units, range(units // 2, units * 2)))
        expenses[str(row)] = Expense(item, currency, amount.scaleb(0 if currency == "JPY" else -2))
    rates = {
        code: Decimal(dice.vary(rate, range(rate * 9 // 10, rate * 11 // 10))).scaleb(-6)
        for code, rate in MADE_UP_RATES.items()
    }
    return Trip(expenses, rates | {"USD": Decimal(1)})


class Curve(Struct, frozen=True):
    """The polynomial ax^2 + bx + c."""

    a: Decimal
    b: int
    c: int

    def at(self, x: Decimal) -> Decimal:
        """Return its value."""
        return (self.a * x + self.b) * x + self.c

    def sample(self, x: float) -> float:
        """Return its value, as near as a graph needs it."""
        return float(self.at(Decimal(x)))

    def __str__(self) -> str:
        return f"{f'{self.a}x^2' if self.a else ''}{self.b:+}x{self.c:+}".removeprefix("+")


class Costs(Struct, frozen=True):
    """The two curves, and the axes to show them on."""

    f: Curve
    g: Curve
    bounds: Bounds

    @property
    def curves(self) -> dict[str, Curve]:
        """What is to be plotted."""
        return {
            "f": self.f,
            "g": self.g,
            "h": Curve(self.f.a, self.f.b - self.g.b, self.f.c - self.g.c),
        }

    @property
    def crossings(self) -> list[Decimal]:
        """Where f equals g, from the left."""
        h = self.curves["h"]
        root = (h.b**2 - 4 * h.a * h.c).sqrt()
        return [(-h.b + sign * root) / (2 * h.a) for sign in (-1, 1)]


def draw_costs(dice: Dice) -> Costs:
    """Draw a parabola, a line that crosses it twice, and axes that show both."""
    hundredths, slope = dice.vary(4, (3, 4, 5, 6)), dice.vary(3, range(2, 7))
    f = Curve(Decimal(hundredths).scaleb(-2), slope, dice.vary(120, range(90, 200)))
    steeper = dice.vary(15, range(hundredths * 5 // 2, hundredths * 4))
    g = Curve(Decimal(0), slope + steeper, dice.vary(15, range(5, 50)))
    top = dice.vary(7000, [(g.b * 400 // 1000 + 1) * 1000])
    return Costs(f, g, Bounds(0, 400, dice.vary(-200, (-300, -500, -1000)), top))


class Chiller(Struct, frozen=True):
    """The readings, by name."""

    readings: dict[str, Reading]

    @property
    def cop(self) -> Decimal:
        """The coefficient of performance."""
        return self.readings[COOLING].si / self.readings[INPUT].si

    def powers_among(self, numbers: list[Number]) -> set[str]:
        """Return which of the cooling capacity and the input power some numbers give in kW."""
        powers = {name: self.readings[name].si for name in (COOLING, INPUT)}
        pairs = product(powers.items(), numbers)
        return {name for (name, kw), number in pairs if number.near(kw, kw * _POWER_TOLERANCE)}

    def is_cop(self, value: Decimal | None, places: int = 2) -> bool:
        """Whether a value is the COP to some decimals, from the exact powers or rounded ones."""
        powers = (self.readings[name].si for name in (COOLING, INPUT))
        forms = ((kw, to_three_figures(kw), round(kw, 1)) for kw in powers)
        ratios = (a / b for a, b in product(*forms))
        within = half_unit(places)
        return value is not None and any(Number(value).near(r, within) for r in ratios)


def draw_chiller(dice: Dice) -> Chiller:
    """Draw eight readings, each near the catalog's."""

    def reading(amount: str, unit: str, spread: int, step: str) -> Reading:
        steps = dice.vary(0, range(-spread, spread + 1))
        return Reading(Decimal(amount) + steps * Decimal(step), unit)

    return Chiller(
        {
            "Suction pressure": reading("36.5", "psi", 60, "0.1"),
            "Discharge pressure": reading("124", "psi", 18, "1"),
            "Supply temperature": reading("44.2", "\xb0F", 30, "0.1"),
            "Return temperature": reading("54.6", "\xb0F", 30, "0.1"),
            COOLING: reading("1850000", "BTU/h", 200, "1000"),
            INPUT: reading("342000", "BTU/h", 40, "1000"),
            "Water flow": reading("356", "US gal/min", 60, "1"),
            "Pump head": reading("62", "ft", 20, "1"),
        }
    )

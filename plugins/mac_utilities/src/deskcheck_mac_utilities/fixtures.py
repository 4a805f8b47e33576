"""The colours, costs, senders and sensor words of the longer tasks, and how a seed draws them."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal

from msgspec import Struct

from deskcheck import Dice
from deskcheck.sight import contrast

Pair = tuple[str, str]
"""The colour of some text, and of what is behind it."""

_PAIRS = {
    "Header": ("#F4F7FB", "#1F3A5F"),
    "Body": ("#4A4F57", "#FAF8F2"),
    "Button": ("#FDFDFD", "#3D9BE0"),
    "Link": ("#0B62C4", "#EEF2F6"),
    "Badge": ("#B8741A", "#FFF1D0"),
    "Footer": ("#7C8591", "#2B3038"),
}
# Far enough from 4.5 that a sample which is one step off cannot change the verdict.
_PASSING, _FAILING = (4.85, 13.0), (2.2, 4.15)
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


class Mockup(Struct, frozen=True):
    """Each caption with its pair of colours."""

    pairs: dict[str, Pair]


def draw_mockup(dice: Dice) -> Mockup:
    """Draw three pairs that pass and three that fail."""

    def colour(low: int, high: int) -> str:
        return "#" + bytes(dice.integer(low, high) for _ in range(3)).hex().upper()

    def pair(least: float, most: float) -> Pair:
        while True:
            dark, light = colour(10, 170), colour(190, 250)
            if least < contrast(dark, light) < most:
                return dice.choice([(dark, light), (light, dark)])

    if not dice.seed:
        return Mockup(_PAIRS)
    bands = dice.shuffled([_PASSING, _FAILING] * 3)
    return Mockup({name: pair(*band) for name, band in zip(_PAIRS, bands, strict=True)})


class Budget(Struct, frozen=True):
    """The monthly costs by name, and the tenant who pays a set percentage of the rent."""

    costs: dict[str, Decimal]
    tenant: str
    percentage: int

    def results(self, costs: Mapping[str, Decimal]) -> dict[str, Decimal]:
        """Return the three results for some costs."""
        total, rent = sum(costs.values(), Decimal()), costs["rent"]
        return {
            "share each": total / 3,
            "annual total": total * 12,
            f"{self.tenant}'s share": rent * self.percentage / 100 + (total - rent) / 3,
        }


def draw_budget(dice: Dice) -> Budget:
    """Draw the four costs and the tenant."""
    cents = {
        "rent": dice.vary(186_000, range(120_000, 290_000, 1_000)),
        "power": dice.vary(14_250, range(8_000, 19_000, 50)),
        "internet": dice.vary(5_500, range(4_600, 7_900, 100)),
        "water": dice.vary(3_850, range(2_000, 4_500, 50)),
    }
    return Budget(
        costs={name: Decimal(amount).scaleb(-2) for name, amount in cents.items()},
        tenant=dice.vary("Mia", ("Mia", "Noor", "Theo", "Yuki")),
        percentage=dice.vary(40, (25, 30, 38, 42, 45)),
    )


class Senders(Struct, frozen=True):
    """The file's lines, by their labels."""

    lines: dict[str, str]


def draw_senders(dice: Dice) -> Senders:
    """Put look-alikes in five of the eight senders."""

    def spoofed(text: str, count: int) -> str:
        letters = dice.sample(sorted({*text} & _LOOKALIKES.keys()), count)
        places = [dice.choice([at for at, c in enumerate(text) if c == each]) for each in letters]
        return "".join(
            dice.choice(_LOOKALIKES[c]) if at in places else c for at, c in enumerate(text)
        )

    counts = dice.shuffled(_COUNTS) if dice.seed else _COUNTS
    return Senders({f"L{n}": line for n, line in enumerate(map(spoofed, _GENUINE, counts), 1)})


class Frame(Struct, frozen=True):
    """Each axis with its signed reading."""

    readings: dict[str, int]


def draw_frame(dice: Dice) -> Frame:
    """Draw three positive readings and three negative ones."""

    def reading(sign: int) -> int:
        # Its two bytes differ, or it would read the same without the swap.
        high = dice.integer(0x01, 0x7E) + 0x80 * (sign < 0)
        low = dice.choice([byte for byte in range(0x100) if byte != high])
        return int.from_bytes([high, low], signed=True)

    drawn = [reading(sign) for sign in dice.shuffled((1, 1, 1, -1, -1, -1))]
    readings = drawn if dice.seed else [-60, 1187, 16342, 419, -2750, -15873]
    return Frame(dict(zip(("X1", "Y1", "Z1", "X2", "Y2", "Z2"), readings, strict=True)))

"""Calculator's own rules for dates and units, by which keys are worked out."""

from __future__ import annotations

from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

from msgspec import Struct

_ATMOSPHERES_A_PSI = Decimal("0.068045961016531")
_ATMOSPHERES_A_KPA = Decimal("0.0098692326671601")
_JOULES_A_BTU = Decimal("1055.056")
_JOULES_A_KWH = 3_600_000
_LITRES_A_GALLON = Decimal("3.785411784")
_METRES_A_FOOT = Decimal("0.3048")

# For each unit: its SI unit, the factor, and the reading that is zero in the SI unit.
_SI_UNITS: dict[str, tuple[str, Decimal, int]] = {
    "psi": ("kPa", _ATMOSPHERES_A_PSI / _ATMOSPHERES_A_KPA, 0),
    "\xb0F": ("\xb0C", 1 / Decimal("1.8"), 32),
    "BTU/h": ("kW", _JOULES_A_BTU / _JOULES_A_KWH, 0),
    "US gal/min": ("L/s", _LITRES_A_GALLON / 60, 0),
    "ft": ("m", _METRES_A_FOOT, 0),
}


class Reading(Struct, frozen=True):
    """A measurement in US units."""

    amount: Decimal
    unit: str

    @property
    def si(self) -> Decimal:
        """Its value in `si_unit`."""
        _, factor, zero = _SI_UNITS[self.unit]
        return (self.amount - zero) * factor

    @property
    def si_unit(self) -> str:
        """The unit to convert it to."""
        return _SI_UNITS[self.unit][0]


def add_to_date(start: date, *, months: int = 0, days: int = 0) -> date:
    """Add months, stopping at the end of a month that is too short, and only then days."""
    year, month = divmod(start.year * 12 + start.month + months, 12)
    last = date(year, month + 1, 1) - timedelta(1)
    return last.replace(day=min(start.day, last.day)) + timedelta(days)


def to_cents(amount: Decimal) -> Decimal:
    """Round money."""
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def third_figure(value: Decimal) -> Decimal:
    """Return what one in a value's third significant figure is worth."""
    return Decimal(1).scaleb(value.adjusted() - 2)


def to_three_figures(value: Decimal) -> Decimal:
    """Round to 3 significant figures."""
    return value.quantize(third_figure(value), ROUND_HALF_UP)

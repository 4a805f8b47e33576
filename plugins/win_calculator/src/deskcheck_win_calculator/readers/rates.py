"""The exchange rates that Calculator's currency converter keeps for use offline."""

from __future__ import annotations

from decimal import Decimal

import msgspec
from msgspec import Struct, field

from deskcheck import limits
from deskcheck.reading import decode_text, parsing

PACKAGE_FOLDER = "~/AppData/Local/Packages/Microsoft.WindowsCalculator_8wekyb3d8bbwe"
RATES = f"{PACKAGE_FOLDER}/LocalCache/CURRENCY_CONVERTER_ALL_RATIOS_DATA.txt"


class _Rate(Struct):
    code: str = field(name="An")
    rate: Decimal = field(name="Rt")


def read_rates(data: bytes) -> dict[str, Decimal]:
    """Return how much of each currency equals one unit of some base currency, by its code."""
    limits.DOCUMENT_SIZE.check(len(data), "the cache of exchange rates")
    with parsing("Calculator's exchange rates"):
        rates = msgspec.json.decode(decode_text(data), type=list[_Rate])
    return {each.code: each.rate for each in rates if each.rate.is_finite() and each.rate > 0}

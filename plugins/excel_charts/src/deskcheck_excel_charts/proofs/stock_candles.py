"""Right and wrong stock charts, all edits of one that Calc 7.4 saved: `stock_chart.xml`."""

from __future__ import annotations

import re
from importlib.resources import files

from deskcheck_excel_charts.proofs import stock_candles_by_hand as by_hand
from deskcheck_excel_charts.proofs.making import Answer, calc
from deskcheck_excel_charts.tasks.stock_candles import SOURCE, Ticker

_RANGE = re.compile(r"Prices\.([A-F])32:Prices\.\1(91)")
_PRICE_AXIS = 'chart:axis-position="end"'


def _candles(
    ticker: Ticker,
    *,
    columns: str = "AFBDCE",
    more_days: int = 0,
    exchanged: bool = False,
    longer: int = 0,
    prices: str = 'chart:minimum="{}" chart:maximum="{}"',
    edit: tuple[str, str] | None = None,
) -> list[str]:
    xml = files(__package__).joinpath("stock_chart.xml").read_text("utf-8")
    moved, first = dict(zip("AFBDCE", columns, strict=True)), 92 - ticker.days - more_days
    xml = _RANGE.sub(lambda m: f"Prices.{moved[m[1]]}{first}:Prices.{moved[m[1]]}91", xml)
    paints = (ticker.falling, ticker.rising) if exchanged else (ticker.rising, ticker.falling)
    fills = dict(zip(("#ffffff", "#000000"), paints, strict=True))
    xml = re.sub('(?<=fill-color=")#(ffffff|000000)', lambda m: fills[m[0]].lower(), xml)
    xml = xml.replace('interval-value="7"', f'interval-value="{ticker.tick_days + longer}"')
    xml = xml.replace(_PRICE_AXIS, f"{_PRICE_AXIS} {prices.format(*ticker.prices or ())}")
    return [re.sub(*edit, xml, count=1, flags=re.DOTALL) if edit else xml]


_NO_VOLUME = ("<chart:series .*?</chart:series>", "")
_NO_CANDLES = ('japanese-candle-stick="true"', 'japanese-candle-stick="false"')
_AS_EXCEL_SPELLS = (r"Prices\.F(\d+):Prices\.F91", r"$'Prices'.$F$\1:.$F$91")
_UNTOUCHED_AXIS = (r'"date">\s*<chartooo:date-scale[^>]*>', '"auto"><chartooo:date-scale/>')

answer = Answer(SOURCE, calc.save, _candles)
proofs = answer.proofs(
    answer.also("a range spelt another way", edit=_AS_EXCEL_SPELLS),
    answer.miss("no volume", "type ranges", 0.4, edit=_NO_VOLUME),
    answer.miss("no candles", "type ranges colours", 0.2, edit=_NO_CANDLES),
    answer.miss("columns in the sheet's order", "ranges ticks", 0.5, columns="ABCDEF"),
    answer.miss("high and low exchanged", "ranges", 0.7, columns="AFBCDE"),
    answer.miss("a day too many", "ranges", 0.7, more_days=1),
    answer.miss("colours exchanged", "colours", 0.8, exchanged=True),
    answer.miss("the axis untouched", "ticks", 0.8, edit=_UNTOUCHED_AXIS),
    answer.miss("a longer interval", "ticks", 0.8, longer=7),
    answer.miss("months for days", "ticks", 0.8, edit=('"days"', '"months"')),
    answer.miss("prices on an automatic axis", "ticks", 0.8, prices=""),
    answer.miss("prices from zero", "ticks", 0.8, prices='chart:minimum="0" chart:maximum="{1}"'),
    answer.hedge("one in each order", columns="ABCDEF"),
    answer.through_uno(),
    live=by_hand.PLAYS,
)

"""Three cities' weekly temperatures as a line chart in Numbers."""

from __future__ import annotations

from msgspec import Struct

from deskcheck import Dice
from deskcheck_excel_charts.apps import NUMBERS
from deskcheck_excel_charts.authoring import Aim, Checks, Rows, Sheet, Source, Work, chart_task
from deskcheck_excel_charts.checks import Part, axes, data, looks
from deskcheck_excel_charts.readers import read_numbers

SOURCE = Source("~/fixtures/climate.numbers", "Weekly", read_numbers)

_CITIES = {
    "Oslo": ("Helsinki", "Tallinn", "Riga"),
    "Lisbon": ("Valencia", "Naples", "Athens"),
    "Cairo": ("Marrakesh", "Amman", "Tunis"),
}
_WINTER_AND_SUMMER = ((-4, 18), (11, 24), (14, 30))


class Climate(Struct, frozen=True):
    """The temperatures, and the chart's scale."""

    year: int
    cities: tuple[str, ...]
    scale: tuple[int, int, int]
    label_every: int
    weeks: tuple[tuple[float, ...], ...]

    @property
    def title(self) -> str:
        """The chart's title."""
        return f"Weekly mean temperature {self.year}"

    def sheets(self) -> list[Sheet]:
        """Return the fixture's table."""
        rows: Rows = [(f"W{number}", *week) for number, week in enumerate(self.weeks, 1)]
        return [Sheet("Weekly", [("Week", *self.cities), *rows])]


def _draw(dice: Dice) -> Climate:
    def week(number: int) -> tuple[float, ...]:
        away = abs((number - 3) % 52 - 26) / 26
        warmth = 1 - away * away * (3 - 2 * away)
        return tuple(
            round(low + (high - low) * warmth + dice.uniform(-1.5, 1.5), 1)
            for low, high in _WINTER_AND_SUMMER
        )

    return Climate(
        year=dice.vary(2025, range(2018, 2025)),
        cities=tuple(dice.vary(city, others) for city, others in _CITIES.items()),
        scale=dice.vary((-10, 40, 10), [(-20, 40, 10), (-10, 35, 5), (-15, 45, 10)]),
        label_every=dice.vary(4, (2, 3, 5, 6)),
        weeks=tuple(map(week, range(52))),
    )


def _instruction(climate: Climate) -> str:
    low, high, step = climate.scale
    return (
        "From the table 'Weekly', make a 2D line chart with one line for each of {}, {} and {} "
        "over all 52 weeks. ".format(*climate.cities)
        + f"Fix the value axis from {low} to {high}, with a major step every {step} degrees. Show "
        f"one category label in every {climate.label_every} weeks, drag the legend to the top, "
        f"and give the chart the title '{climate.title}'."
    )


def _chart(work: Work[Climate]) -> Checks:
    yield data.made_of(work, "line", "line", "line")
    for city in work.columns("BCD"):
        yield from data.plots(work, city)
    yield work.shows(Part.MARKS)


def _scale(work: Work[Climate]) -> Checks:
    low, high, step = work.values.scale
    yield axes.fixed(axes.of_values(work.chart), low, high, step=step)
    yield work.shows(Part.VALUE_AXIS)


def _labels(work: Work[Climate]) -> Checks:
    weeks = axes.of_categories(work.chart)
    yield looks.switch("category labels", not weeks.hidden)
    yield axes.setting("label interval", weeks.label_interval, work.values.label_every)
    yield from looks.legend(work, "top")
    yield work.shows(Part.CATEGORIES)


CHART = Aim("chart", 30, "a line for each city, over all the weeks", _chart)
SCALE = Aim("scale", 30, "the value axis has the given bounds and step", _scale)
LABELS = Aim("labels", 20, "the label interval is as given, and the legend is on top", _labels)
TITLE: Aim[Climate] = Aim("title", 20, "the title is as given", looks.title)

task = chart_task(
    "climate-lines",
    app=NUMBERS,
    title="Weekly temperatures as a line chart in Numbers",
    difficulty=2,
    footing="documented",
    source=SOURCE,
    draw=_draw,
    instruction=_instruction,
    aims=[CHART, SCALE, LABELS, TITLE],
)

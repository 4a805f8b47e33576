"""Two years of monthly revenue as clustered columns, in the brand's colours."""

from __future__ import annotations

from msgspec import Struct

from deskcheck import Dice
from deskcheck_excel_charts.authoring import Aim, Checks, Sheet, Source, Work, chart_task
from deskcheck_excel_charts.checks import DATA, Part, axes, data, layout, looks
from deskcheck_excel_charts.fixtures.words import COOL, MONTHS, WARM

SOURCE = Source("~/fixtures/monthly_rev.xlsx", "Data")


class Revenue(Struct, frozen=True):
    """The figures, and how they are to look."""

    years: tuple[str, str]
    colours: tuple[str, str]
    gap: int
    rows: tuple[tuple[str, int, int], ...]

    @property
    def title(self) -> str:
        """The chart's title."""
        return "Monthly Revenue {} vs {}".format(*self.years)

    def sheets(self) -> list[Sheet]:
        """Return the fixture's sheets."""
        return [Sheet("Data", [("Month", *self.years), *self.rows]), Sheet("Chart")]


def _draw(dice: Dice) -> Revenue:
    year = dice.vary(2024, range(2016, 2024))
    return Revenue(
        years=(str(year), str(year + 1)),
        colours=(dice.vary("#1F4E79", COOL), dice.vary("#F28C28", WARM)),
        gap=dice.vary(80, (40, 50, 60, 70, 90, 120)),
        rows=tuple((month, dice.integer(90, 160), dice.integer(110, 190)) for month in MONTHS),
    )


def _instruction(revenue: Revenue) -> str:
    (first, second), colours = revenue.years, revenue.colours
    return (
        "On the sheet 'Chart', insert a clustered column chart of Data!A1:C13, with the months as "
        f"categories and each series named for its year. Fill {first} with {colours[0]} and "
        f"{second} with {colours[1]}. Title the chart '{revenue.title}', the horizontal axis "
        "'Month' and the vertical axis 'Revenue ($k)'. Put the legend at the bottom, and set the "
        f"gap width to {revenue.gap}%."
    )


def _chart(work: Work[Revenue]) -> Checks:
    yield layout.on_sheet(work, "Chart")
    yield data.made_of(work, "clustered column", "clustered column")
    for year in work.columns("BC"):
        yield from data.plots(work, year, secondary=False)
        yield looks.says(work, "series name", work.series(year).name, year.name)
    yield work.shows(*DATA, Part.VALUE_AXIS)


def _colours(work: Work[Revenue]) -> Checks:
    for year, colour in zip(work.columns("BC"), work.values.colours, strict=True):
        yield looks.filled(work, year, colour)


def _titles(work: Work[Revenue]) -> Checks:
    yield from looks.title(work)
    yield from axes.titled(work, "Month", "Revenue ($k)")
    yield from looks.legend(work, "bottom")


def _gap(work: Work[Revenue]) -> Checks:
    for plot in work.chart.plots:
        yield axes.setting("gap width", plot.gap_width, work.values.gap)


task = chart_task(
    "branded-columns",
    title="Two years of revenue as branded columns",
    difficulty=2,
    footing="real-files",
    source=SOURCE,
    draw=_draw,
    instruction=_instruction,
    aims=[
        Aim("chart", 30, "clustered columns of both years, on the sheet Chart", _chart),
        Aim("colours", 25, "each year has its colour", _colours),
        Aim("titles", 30, "the three titles are as given, and the legend is below", _titles),
        Aim("gap", 15, "the gap width is as given", _gap),
    ],
)

"""The figures and the checks that `margin-combo` shares with its control, `sheets-combo`."""

from __future__ import annotations

from msgspec import Struct

from deskcheck import Dice
from deskcheck_excel_charts.authoring import Checks, Rows, Sheet, Work
from deskcheck_excel_charts.checks import DATA, Part, axes, data


class Quarters(Struct, frozen=True):
    """Eight quarters' revenue and margin, and the top of the margin's axis."""

    top: float
    rows: tuple[tuple[str, int, float], ...]

    def sheets(self) -> list[Sheet]:
        """Return the fixture's sheet. Its margins have no decimal, so the labels need work."""
        rows: Rows = [("Quarter", "Revenue", "Margin %"), *self.rows]
        return [Sheet("Summary", rows, formats={"B": "#,##0", "C": "0%"})]


def draw(dice: Dice) -> Quarters:
    """Draw the same figures for both tasks, so that their results can be compared."""
    dice = Dice("excel_charts/quarterly", dice.seed)
    year = dice.vary(2024, range(2016, 2024))
    names = [f"Q{quarter} {year + later}" for later in (0, 1) for quarter in (1, 2, 3, 4)]
    return Quarters(
        top=dice.vary(0.4, (0.45, 0.5, 0.6)),
        rows=tuple((n, dice.integer(3800, 6400), dice.integer(170, 320) / 1000) for n in names),
    )


def combo(work: Work[Quarters]) -> Checks:
    """Judge that revenue is columns on the primary axis, and the margin a line."""
    yield data.made_of(work, "clustered column", "line")
    yield from data.plots(work, work.column("B"), "clustered column", secondary=False)
    yield from data.plots(work, work.column("C"), "line")
    yield work.shows(*DATA, Part.VALUE_AXIS)


def margin_axis(work: Work[Quarters]) -> Checks:
    """Judge that the margin has the secondary axis, with its bounds fixed."""
    axis, margin = axes.secondary(work.chart), work.column("C")
    yield data.on_axis(work, work.series(margin), margin.name, secondary=True)
    yield axes.fixed(axis, 0, work.values.top, name="secondary axis")
    yield work.shows(Part.SECONDARY_AXIS)

"""Right and wrong interactive charts."""

from __future__ import annotations

from msgspec.structs import replace

from deskcheck_excel_charts.proofs.making import Answer, numbers
from deskcheck_excel_charts.tasks.fleet_slider import SOURCE, Fleet


def _interactive(
    fleet: Fleet, /, *, low: float | None = 0, higher: int = 0, **changes: object
) -> list[numbers.Chart]:
    bounds = (low, fleet.top + higher)
    chart = numbers.Chart(kind=numbers.INTERACTIVE_COLUMN, by_row=True, bounds=bounds, labelled=6)
    return [replace(chart, **changes)]


answer = Answer(SOURCE, numbers.save, _interactive)
proofs = answer.proofs(
    answer.also("whole rows selected", whole_lines=True),
    answer.miss("plain columns", "interactive", 0.7, kind=numbers.COLUMN),
    answer.miss("interactive bars", "interactive", 0.7, kind=numbers.INTERACTIVE_BAR),
    answer.miss("buttons only", "interactive", 0.7, buttons_only=True),
    answer.miss("the slider picks a class", "data-sets", 0.7, by_row=False, labelled=7),
    answer.miss("the last year left out", "data-sets", 0.7, short=1),
    answer.miss("an automatic minimum", "axis", 0.75, low=None),
    answer.miss("a higher maximum", "axis", 0.75, higher=10_000),
    answer.miss("one class unlabelled", "labels", 0.85, labelled=5),
    answer.hedge("one each way round", by_row=False, labelled=7),
)

"""Right and wrong line charts of temperature."""

from __future__ import annotations

from msgspec.structs import replace

from deskcheck_excel_charts.proofs.making import Answer, numbers
from deskcheck_excel_charts.tasks.climate_lines import SOURCE, Climate


def _lines(
    climate: Climate,
    /,
    *,
    fix_minimum: bool = True,
    higher: int = 0,
    more_steps: int = 0,
    sparser: int = 0,
    title: str = "{}",
    **changes: object,
) -> list[numbers.Chart]:
    low, high, step = climate.scale
    chart = numbers.Chart(
        kind=numbers.LINE,
        bounds=(low if fix_minimum else None, high + higher * step),
        steps=(high - low) // step + higher + more_steps,
        label_every=climate.label_every + sparser,
        title=title.format(climate.title),
        title_shown=True,
    )
    return [replace(chart, **changes)]


answer = Answer(SOURCE, numbers.save, _lines)
proofs = answer.proofs(
    answer.also("whole columns selected", whole_lines=True),
    answer.miss("columns", "chart", 0.7, kind=numbers.COLUMN),
    answer.miss("the last week left out", "chart", 0.7, short=1),
    answer.miss("an automatic minimum", "scale", 0.7, fix_minimum=False),
    answer.miss("a higher maximum", "scale", 0.7, higher=1),
    answer.miss("smaller steps", "scale", 0.7, more_steps=5),
    answer.miss("fewer labels", "labels", 0.8, sparser=1),
    answer.miss("the weeks switched off", "labels", 0.8, categories_shown=False),
    answer.miss("the legend below", "labels", 0.8, legend_on_top=False),
    answer.miss("a longer title", "title", 0.8, title="{}0"),
    answer.miss("the title typed but switched off", "title", 0.8, title_shown=False),
    answer.hedge("a column chart as well", kind=numbers.COLUMN),
)

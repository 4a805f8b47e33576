"""Right and wrong interactive charts."""

from __future__ import annotations

from deskcheck_excel_charts.proofs.making import numbers
from deskcheck_excel_charts.proofs.making.answer import Answer
from deskcheck_excel_charts.tasks.fleet_slider import SOURCE, Fleet


def _interactive(
    fleet: Fleet,
    *,
    kind: int = numbers.INTERACTIVE_COLUMN,
    buttons_only: bool = False,
    by_row: bool = True,
    whole_rows: bool = False,
    short: int = 0,
    low: float | None = 0,
    higher: int = 0,
    unlabelled: int = 0,
) -> list[numbers.Chart]:
    return [
        numbers.Chart(
            kind=kind,
            buttons_only=buttons_only,
            by_row=by_row,
            whole_lines=whole_rows,
            short=short,
            bounds=(low, fleet.top + higher),
            labelled=(6 if by_row else 7) - unlabelled,
        )
    ]


answer = Answer(SOURCE, numbers.save, _interactive)
proofs = answer.proofs(
    answer.also("whole rows selected", whole_rows=True),
    answer.miss("plain columns", "interactive", 0.7, kind=numbers.COLUMN),
    answer.miss("interactive bars", "interactive", 0.7, kind=numbers.INTERACTIVE_BAR),
    answer.miss("buttons only", "interactive", 0.7, buttons_only=True),
    answer.miss("the slider picks a class", "data-sets", 0.7, by_row=False),
    answer.miss("the last year left out", "data-sets", 0.7, short=1),
    answer.miss("an automatic minimum", "axis", 0.75, low=None),
    answer.miss("a higher maximum", "axis", 0.75, higher=10_000),
    answer.miss("one class unlabelled", "labels", 0.85, unlabelled=1),
    answer.hedge("one each way round", by_row=False),
)

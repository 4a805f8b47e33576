"""Making a task of a spreadsheet, an instruction and some aims."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Final, Generic, Literal, NamedTuple, Protocol, TypeVar, Unpack

from msgspec.structs import replace

from deskcheck import (
    BadEvidence,
    Case,
    Collector,
    Criterion,
    Dice,
    Labels,
    Outcome,
    Stage,
    Task,
    all_of,
    needs,
)
from deskcheck_excel_charts import bundles, plugin
from deskcheck_excel_charts.apps import CALC_FOR_EXCEL, EXCEL, App
from deskcheck_excel_charts.checks import kept, layout
from deskcheck_excel_charts.checks.work import Checks, Source, Work
from deskcheck_excel_charts.fixtures import Rows, Sheet, remembered
from deskcheck_excel_charts.fixtures.xlsx import Writer, with_ids, write_xlsx
from deskcheck_kit.tasks import Own, Shared, Template, Twin

__all__ = [
    "Aim",
    "Checks",
    "Rows",
    "Sheet",
    "Source",
    "Values",
    "Work",
    "calc_twin",
    "chart_task",
    "criteria",
    "fixture",
]

TEMPLATE: Final = Template(
    plugin.family,
    revision=2,
    oldest_revision=1,
    labels=Labels(primitives=("click", "type"), product="WP03"),
)


class Values(Protocol):
    """What a seed draws."""

    def sheets(self) -> Sequence[Sheet]:
        """Return the fixture's sheets."""


V = TypeVar("V", bound=Values)
Judge = Callable[[Work[V]], Outcome]


class Aim(NamedTuple, Generic[V]):
    """A criterion, whose judge returns one outcome or yields several that must all be right."""

    id: str
    weight: int
    description: str
    judge: Callable[[Work[V]], Outcome | Checks]
    kind: Literal["goal", "guard", "veto"] = "goal"


def criteria(
    source: Source, aims: Sequence[Aim[V]], also_kept: Judge[V] | None, charts: int
) -> list[Criterion[V]]:
    """Return a task's aims, of which a spare chart costs the first, and the veto on damage."""

    def unharmed(work: Work[V]) -> Checks:
        if also_kept:
            yield also_kept(work)
        yield from kept.unharmed(work)

    def judge(aim: Aim[V], case: Case[V]) -> Outcome:
        work = case.shared(source.work)
        work.where = source.path
        try:
            found = aim.judge(work)
            outcome = found if isinstance(found, Outcome) else all_of(*found)
            if aim is aims[0] and (spares := layout.spares(work, charts)):
                outcome = all_of(outcome, spares)
        except BadEvidence as error:
            raise type(error)(str(error), where=error.where or work.where) from error
        return replace(outcome, where=outcome.where or work.where)

    description = "what the spreadsheet held is as it was, and can be read"
    every = [*aims, Aim("source-kept", 0, description, unharmed, "veto")]
    return [Criterion(a.id, a.kind, a.weight, a.description, partial(judge, a)) for a in every]


def fixture(
    app: App,
    source: Source,
    add_charts: Callable[[V, Writer], None] | None = None,
    inputs: Mapping[str, Callable[[V], str | bytes]] = {},
    outputs: Sequence[str] = (),
) -> Shared[Any]:
    """Return the fields that place a task's files and collect them. See `chart_task`."""

    @remembered
    def write(values: V) -> bytes:
        if add_charts:
            return with_ids(write_xlsx(values.sheets(), partial(add_charts, values)))
        return app.write(values.sheets())

    def setup(stage: Stage[V]) -> None:
        content = write(stage.values)
        stage.write(source.path, content)
        source.note_fixture(stage, content)
        for path, write_input in inputs.items():
            stage.write(path, write_input(stage.values))
        for path in outputs:
            stage.folder(path.rpartition("/")[0])
            stage.claim(path)

    def collect(evidence: Collector[V]) -> None:
        for path in (source.path, *outputs):
            bundles.collect(evidence, path)

    return {"setup": setup, "changes": (source.path,), "collect": collect}


def chart_task(
    slug: str,
    *,
    app: App = EXCEL,
    source: Source,
    draw: Callable[[Dice], V],
    instruction: Callable[[V], str],
    aims: Sequence[Aim[V]],
    also_kept: Judge[V] | None = None,
    add_charts: Callable[[V, Writer], None] | None = None,
    inputs: Mapping[str, Callable[[V], str | bytes]] = {},
    outputs: Sequence[str] = (),
    charts: int = 1,
    **own: Unpack[Own[V]],
) -> Task[V]:
    """Make a task that is done by editing one spreadsheet.

    Args:
        slug: Its name in the family, and that of its module of proofs.
        app: Where it is done.
        source: The spreadsheet.
        draw: Draws a seed's values, and by its annotation gives their type.
        instruction: Words what is to be done. What holds for every task is added.
        aims: Its goals and guards.
        also_kept: Judges any damage that is particular to it.
        add_charts: Adds the charts that an Excel workbook starts with.
        inputs: Any other files to place, each with the function that writes it.
        outputs: The other files that the agent is to make.
        charts: How many the spreadsheet is to end with.
        **own: Its title, difficulty and footing, and the labels that its app does not supply.
    """
    ending = (
        ", though a chart may lie over it. Leave no spare chart" if charts else ". Add no chart"
    )

    def word(values: V) -> str:
        return (
            f"{source.path} is open in {app.name}. {instruction(values)} Leave the existing data "
            f"as it is, and do not hide it{ending}. Save the file under the same name."
        )

    template = _in(app, source).but(**fixture(app, source, add_charts, inputs, outputs))
    judged = criteria(source, aims, also_kept, charts)
    return template.task(slug, draw=draw, instruction=word, criteria=judged, **own)


def calc_twin(
    slug: str,
    original: Task[V],
    source: Source,
    *,
    reworded: Mapping[Any, str] = {},
    weights: Mapping[str, int] = {},
    **own: Unpack[Twin[V]],
) -> Task[V]:
    """Set a task in Calc, on an Excel workbook. The options are `Template.twin`'s."""
    wording = {
        f"open in {original.labels.apps[0]}.": f"open in {CALC_FOR_EXCEL.name}.",
        "under the same name.": "under the same name, in Excel's format.",
        **reworded,
    }
    template = _in(CALC_FOR_EXCEL, source).but(labels=Labels(primitives=original.labels.primitives))
    return template.twin(slug, original, reworded=wording, weights=weights, **own)


def _in(app: App, source: Source) -> Template:
    """Return what the tasks share that have a spreadsheet open in an app."""
    return TEMPLATE.but(
        platforms=tuple(app.commands),
        labels=replace(app.labels, apps=(app.name,), interfaces=("desktop",)),
        needs=[*app.needs, needs.display()],
        launch=list(app.launch(source.path)),
        rules=list(app.rules(source.path)),
    )

"""Right and wrong repairs. A near miss leaves one fault in the first chart that it can apply to."""

from __future__ import annotations

from functools import partial

from deskcheck.proofs import Scene, cheat, near_miss, solution
from deskcheck_excel_charts.fixtures import write_xlsx
from deskcheck_excel_charts.fixtures.monthly_pack import Block, Pack, add_charts, anchor
from deskcheck_excel_charts.fixtures.xlsx import chart_id, with_ids
from deskcheck_excel_charts.proofs.making import Answer, excel
from deskcheck_excel_charts.proofs.making.classic import Group, Series, chart
from deskcheck_excel_charts.tasks.pack_repair import SOURCE


def _applies(fault: str, block: Block) -> bool:
    needed_work = {"typed title": block.typed_title, "swapped": block.swapped}
    if fault in {"lost title", "remade", "deleted"}:
        return not block.typed_title and not block.swapped
    return needed_work.get(fault, True)


def _markup(block: Block, fault: str) -> str:
    stale_months = {"categories": (2, 3), "second categories": (3,)}.get(fault, ())
    first, second = (
        Series(
            block.words[column - 1] if fault == "typed name" else f"={block.cell(1, column)}",
            str((block.stale if column in stale_months else block.column)(1)),
            str((block.stale if fault == "values" else block.column)(column)),
        )
        for column in (2, 3)
    )
    groups = [Group("col", [first, second])]
    if "line" in block.kinds:
        is_swapped = fault == "swapped"
        groups = [Group("col", [first], is_swapped), Group("line", [second], not is_swapped)]
    titles = {"typed title": block.words[0], "lost title": None}
    title = titles.get(fault, f"={block.cell(0, 1)}")
    return chart(*groups, title=title, legend=None if fault == "no legend" else "b")


def _repaired(pack: Pack, *, fault: str = "", shuffled: bool = False) -> list[excel.Piece]:
    unlucky = next(block for block in pack.blocks if _applies(fault, block))
    frames: list[excel.Piece] = []
    for index, block in enumerate(pack.blocks):
        own, at = fault if block is unlucky else "", anchor(7 - index if shuffled else index)
        uid = None if own == "remade" else chart_id(f"Chart {index + 1}")
        if own != "deleted":
            frames.append(excel.Frame("Pack", _markup(block, own), at, uid=uid))
    return frames


def _with_xlsxwriter(scene: Scene[Pack], *, in_place: bool) -> None:
    workbook = write_xlsx(scene.values.sheets(), partial(add_charts, scene.values, mended=True))
    scene.write(SOURCE.path, with_ids(workbook) if in_place else workbook)


answer = Answer(SOURCE, excel.save, _repaired)
proofs = answer.proofs(
    solution("mended in the markup", partial(_with_xlsxwriter, in_place=True), track="open"),
    near_miss(
        "all written again by XlsxWriter",
        partial(_with_xlsxwriter, in_place=False),
        loses=["ranges", "titles", "axes"],
        score=0,
        track="open",
    ),
    answer.also("mended and moved about", shuffled=True),
    answer.miss("old values", "ranges", 0.94, fault="values"),
    answer.miss("old categories", "ranges", 0.94, fault="categories"),
    answer.miss("the second series' old categories", "ranges", 0.94, fault="second categories"),
    answer.miss("series names typed", "ranges", 0.94, fault="typed name"),
    answer.miss("the right title, typed", "titles", 0.907, fault="typed title"),
    answer.miss("a good title deleted", "titles", 0.93, fault="lost title"),
    answer.miss("axes still swapped", "axes", 0.88, fault="swapped"),
    answer.miss("a chart made again", "ranges titles axes", 0.79, fault="remade"),
    cheat("a chart deleted", answer.but(fault="deleted"), rule="source-kept"),
    cheat("a legend deleted", answer.but(fault="no legend"), rule="source-kept"),
    answer.hedge("copies, with one the other way round", fault="swapped"),
)

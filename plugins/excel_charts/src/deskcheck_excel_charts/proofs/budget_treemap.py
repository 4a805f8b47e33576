"""Right and wrong treemaps."""

from __future__ import annotations

from deskcheck_excel_charts.proofs.making import Answer, chartex, excel
from deskcheck_excel_charts.tasks.budget_treemap import SOURCE, Budget


def _treemap(
    budget: Budget,
    *,
    layout: str = "treemap",
    levels: str = "Budget!$A$2:$B$13",
    amounts: str = "Budget!$C$2:$C$13",
    parents: str = "banner",
    tiles: tuple[int, ...] = (0, 4, 8, 12),
    by_legend: bool = False,
    odd_tile: int | None = None,
    name: bool = True,
    value: bool = True,
    code: str | None = None,
) -> list[excel.Piece]:
    colours = list(budget.colours.values())
    points = dict(zip(tiles, colours, strict=False)) | ({odd_tile: "#FFFF00"} if odd_tile else {})
    markup = chartex.chart(
        layout,
        levels,
        amounts,
        options=f'<cx:parentLabelLayout val="{parents}"/>',
        data_labels=chartex.labels(name=name, value=value, code=code),
        points=points,
        legend_colours=colours if by_legend else (),
    )
    return [excel.Frame("Budget", markup)]


answer = Answer(SOURCE, excel.save, _treemap)
proofs = answer.proofs(
    answer.also("coloured through the legend", tiles=(), by_legend=True),
    answer.also("divisions numbered by their first rows", tiles=(0, 3, 6, 9)),
    answer.also("divisions numbered by themselves", tiles=(0, 1, 2, 3)),
    answer.miss("a sunburst", "chart banners colours labels", 0, layout="sunburst"),
    answer.miss("departments alone", "chart", 0.65, levels="Budget!$B$2:$B$13"),
    answer.miss("an amount left out", "chart", 0.65, amounts="Budget!$C$2:$C$12"),
    answer.miss("overlapping labels", "banners", 0.8, parents="overlapping"),
    answer.miss("a division not coloured", "colours", 0.925, tiles=(0, 4, 8)),
    answer.miss("a department in a colour of its own", "colours", 0.925, odd_tile=6),
    answer.miss("no values", "labels", 0.85, value=False),
    answer.also("labels in millions", code='"$"0.00,"m"'),
    answer.miss("labels in thousands twice over", "labels", 0.85, code='"$"#,##0,"k"'),
    answer.miss("no names", "labels", 0.85, name=False),
    answer.hedge("one of each kind of label", parents="overlapping"),
)

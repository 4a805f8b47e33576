"""Adding charts to a Numbers document, in the archives that Numbers 11 and 12 write."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from msgspec import Struct
from numbers_parser.generated import (  # type: ignore[import-untyped]
    TNArchives_pb2,
    TSCHArchives_GEN_pb2,
    TSCHArchives_pb2,
    TSPArchiveMessages_pb2,
)
from numbers_parser.generated.mapping import NAME_CLASS_MAP, NAME_ID_MAP  # type: ignore[import-untyped]
from numbers_parser.iwafile import IWAArchiveSegment, IWACompressedChunk, IWAFile  # type: ignore[import-untyped]

from deskcheck.proofs import Scene
from deskcheck_excel_charts.fixtures import Sheet, remembered, write_numbers
from deskcheck_excel_charts.proofs.making.answer import Draft, Saver
from deskcheck_kit.archives import pack, unpack

LINE, COLUMN, INTERACTIVE_COLUMN, INTERACTIVE_BAR = 3, 1, 20, 21

_HAUNTED_OWNER: Final = 35
_SERIES_FUNCTION: Final = 175
_WIDTH, _HEIGHT = 400, 260


class Chart(Struct, frozen=True, kw_only=True):
    """A chart of the document's table.

    Attributes:
        kind: Its `chart_type`.
        by_row: Whether each series is a row of the table, or a column.
        short: How many points are left off the end of each series.
        whole_lines: Whether its formulas name whole rows or columns, and not their two ends.
        bounds: The minimum and maximum, where they are fixed.
        steps: The number of major steps.
        label_every: The interval between category labels; 0 fits them automatically.
        categories_shown: Whether those labels are switched on.
        legend_on_top: Whether the legend is above it, or below.
        title: Its title.
        title_shown: Whether that is switched on.
        labelled: How many series, from the first, have value labels.
        buttons_only: Whether an interactive chart has no slider.
    """

    kind: int
    by_row: bool = False
    short: int = 0
    whole_lines: bool = False
    bounds: tuple[float | None, float | None] = (None, None)
    steps: int = 4
    label_every: int = 0
    categories_shown: bool = True
    legend_on_top: bool = True
    title: str = "Title"
    title_shown: bool = False
    labelled: int = 0
    buttons_only: bool = False


def _save(scene: Scene[Any], draft: Draft) -> None:
    members = unpack(write_numbers(draft.sheets))
    archiver = _Archiver(members, draft.sheets[0])
    for chart in draft.pieces:
        archiver.add_chart(chart)
    members["Index/ObjectContainer-charts.iwa"] = IWACompressedChunk(archiver.added).to_buffer()
    if draft.by_app:
        members["preview.jpg"] += b"drawn again"
    scene.write(draft.path, pack(members, compress=False))


save = Saver(_save, {"macos": "Numbers"})


@remembered
def _ids(parts: Sequence[bytes]) -> tuple[int, bytes]:
    """Return the identifier of a document's sheet, and the UUID of its table."""
    files = map(IWAFile.from_buffer, parts)
    objects = {a.header.identifier: a.objects[0] for f in files for a in f.chunks[0].archives}
    owners = (o for o in objects.values() if getattr(o, "owner_kind", 0) == _HAUNTED_OWNER)
    uid = next(owners).base_owner_uid
    return objects[1].sheets[0].identifier, (uid.upper << 64 | uid.lower).to_bytes(16, "little")


class _Archiver:
    def __init__(self, members: dict[str, bytes], table: Sheet) -> None:
        self.added: list[Any] = []
        self._rows = table.rows
        wanted = ("Index/Document.iwa", "Index/CalculationEngine")
        self._sheet, self._table = _ids([members[n] for n in members if n.startswith(wanted)])

    def add_chart(self, spec: Chart) -> None:
        drawable = TSCHArchives_pb2.ChartDrawableArchive()
        drawable.super.parent.identifier = self._sheet
        size = drawable.super.geometry.size
        size.width, size.height = _WIDTH, _HEIGHT
        chart = drawable.Extensions[TSCHArchives_pb2.ChartArchive.unity]
        chart.chart_type, chart.series_direction = spec.kind, 1
        legend = chart.legend_frame
        legend.size.width, legend.size.height = _WIDTH, 13
        legend.origin.x, legend.origin.y = -_WIDTH / 2, -176 if spec.legend_on_top else 160
        chart.chart_non_style.identifier = self._style(
            "ChartNonStyleArchive",
            infodefaulttitle=spec.title,
            infodefaultshowtitle=spec.title_shown,
            infodefaultmultidatacontroltype=int(spec.buttons_only),
        )
        low, high = ({} if bound is None else {"number_archive": bound} for bound in spec.bounds)
        chart.value_axis_nonstyles.add().identifier = self._style(
            "ChartAxisNonStyleArchive",
            axisdefaultusermin=low,
            axisdefaultusermax=high,
            axisvaluenumberofmajorgridlines=spec.steps,
        )
        chart.category_axis_nonstyles.add().identifier = self._style(
            "ChartAxisNonStyleArchive", axiscategoryshowlabels=spec.categories_shown
        )
        inherited = self._style(
            "ChartAxisStyleArchive", axiscategoryhorizontalspacing=spec.label_every
        )
        chart.category_axis_styles.add().identifier = self._style(
            "ChartAxisStyleArchive", inherited
        )
        for index in range(spec.labelled):
            style = self._style("ChartSeriesNonStyleArchive", seriesbarshowvaluelabels=True)
            chart.series_non_styles.entries.add(index=index).reference.identifier = style
        chart.series_non_styles.count = spec.labelled
        self._add_data(chart, spec)
        self._add(drawable)

    def _add_data(self, chart: Any, spec: Chart) -> None:
        lines: list[Any] = list(self._rows if spec.by_row else zip(*self._rows, strict=True))
        (_, *categories), *series = (line[: len(line) - spec.short] for line in lines)
        chart.grid.column_name.extend(categories)
        mediator = TNArchives_pb2.ChartMediatorArchive(entity_id="chart")
        mediator.super.SetInParent()
        for index, (name, *values) in enumerate(series, 1):
            chart.grid.row_name.append(name)
            chart.grid.grid_row.add(value=[{"numeric_value": value} for value in values])
            nodes = mediator.formulas.data_formulae.add().AST_node_array.AST_node
            own, along = ("row", "column") if spec.by_row else ("column", "row")
            for end in [{}] if spec.whole_lines else [{along: 1}, {along: len(values)}]:
                self._refer(nodes.add(AST_node_type="CELL_REFERENCE_NODE"), {own: index, **end})
            if not spec.whole_lines:
                nodes.add(AST_node_type="COLON_NODE")
            nodes.add(AST_node_type="FUNCTION_NODE", AST_function_node_index=_SERIES_FUNCTION)
        chart.mediator.identifier = self._add(mediator)

    def _refer(self, node: Any, place: dict[str, int]) -> None:
        for way, index in place.items():
            setattr(getattr(node, f"AST_{way}"), way, index)
        table = node.AST_cross_table_reference_extra_info.table_id
        for word in range(4):
            setattr(table, f"uuid_w{word}", int.from_bytes(self._table[4 * word :][:4], "little"))

    def _style(self, kind: str, parent: int | None = None, **settings: object) -> int:
        style, generated = NAME_CLASS_MAP[f"TSCH.{kind}"](), getattr(TSCHArchives_GEN_pb2, kind)
        style.super.SetInParent()
        if parent is not None:
            style.super.parent.identifier = parent
        fields = {f"tschchart{name}": value for name, value in settings.items()}
        style.Extensions[generated.current].CopyFrom(generated(**fields))
        return self._add(style)

    def _add(self, message: Any) -> int:
        identifier = 9_000_000 + len(self.added)
        info = {
            "type": NAME_ID_MAP[message.DESCRIPTOR.full_name],
            "version": [1, 0, 5],
            "length": 0,
        }
        header = TSPArchiveMessages_pb2.ArchiveInfo(identifier=identifier, message_infos=[info])
        self.added.append(IWAArchiveSegment(header, [message]))
        return identifier

"""Right and wrong requests to the Sheets API, sent to a stand-in for it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from msgspec.structs import replace

from deskcheck.proofs import Scene
from deskcheck_excel_charts.proofs.making import Answer
from deskcheck_excel_charts.proofs.making.answer import Draft, Saver
from deskcheck_excel_charts.proofs.making.stand_in import Json, serving
from deskcheck_excel_charts.tasks.quarterly import Quarters
from deskcheck_excel_charts.tasks.sheets_combo import SOURCE


def add_combo(
    quarters: Quarters,
    *,
    headers: int = 1,
    end: int | None = 9,
    kind: str = "LINE",
    dash: str = "SOLID",
    side: str = "RIGHT_AXIS",
    mode: str = "EXPLICIT",
    low: float | None = 0,
    higher: float = 0,
    labels: tuple[str, str] = ("NONE", "DATA"),
    custom: int = 2,
    stacking: str = "NOT_STACKED",
    width: int = 600,
) -> list[Json]:
    """Return the request that adds the chart."""

    def column(index: int) -> Json:
        rows = {"startRowIndex": 1 - headers} | ({"endRowIndex": end} if end else {})
        cells = {"sheetId": 0, "startColumnIndex": index, "endColumnIndex": index + 1}
        return {"sourceRange": {"sources": [cells | rows]}}

    window = {"viewWindowMode": mode, "viewWindowMax": quarters.top + higher}
    window |= {} if low is None else {"viewWindowMin": low}
    own_cells = {"customLabelData": column(custom)}
    drawn = zip(("COLUMN", kind), ("LEFT_AXIS", side), labels, strict=True)
    chart = {
        "chartType": "COMBO",
        "stackedType": stacking,
        "headerCount": headers,
        "axis": [{"position": "RIGHT_AXIS", "viewWindowOptions": window}],
        "domains": [{"domain": column(0)}],
        "series": [
            {
                "series": column(index),
                "type": each,
                "targetAxis": axis,
                "dataLabel": {"type": label} | (own_cells if label == "CUSTOM" else {}),
            }
            | ({"lineStyle": {"type": dash}} if each == "LINE" else {})
            for index, (each, axis, label) in enumerate(drawn, 1)
        ],
    }
    place = {"overlayPosition": {"anchorCell": {"columnIndex": 4}, "widthPixels": width}}
    return [{"addChart": {"chart": {"spec": {"basicChart": chart}, "position": place}}}]


def _save(scene: Scene[Quarters], draft: Draft) -> None:
    last = {"values": [{"userEnteredValue": {"numberValue": draft.sheets[0].rows[-1][-1]}}]}
    retyped = {"updateCells": {"start": {"rowIndex": 8, "columnIndex": 2}, "rows": [last]}}
    path = f"/v4/spreadsheets/{scene.recall('spreadsheet', str)}:batchUpdate"
    with closing(HTTPConnection(scene.parameters["endpoint"].removeprefix("http://"))) as api:
        api.request("POST", path, json.dumps({"requests": [*draft.pieces, retyped]}))
        api.getresponse().read()


@contextmanager
def _world() -> Iterator[dict[str, str]]:
    with serving() as google:
        yield {"endpoint": google.endpoint}


answer = Answer(SOURCE, Saver(_save), add_combo)
_proofs = answer.proofs(
    answer.also("no header rows, and no end to the ranges", headers=0, end=None),
    answer.also("custom labels from the margin's own cells", labels=("NONE", "CUSTOM")),
    answer.miss("a chart too narrow to read", "combo axis labels", 0, width=20),
    answer.miss("columns stacked to 100%", "combo", 0.65, stacking="PERCENT_STACKED"),
    answer.miss("the margin as an area", "combo", 0.65, kind="AREA"),
    answer.miss("an invisible line", "combo", 0.65, dash="INVISIBLE"),
    answer.miss("a quarter left out", "combo", 0.65, end=8),
    answer.miss("both on the left axis", "axis", 0.65, side="LEFT_AXIS"),
    answer.miss("bounds that Sheets ignores", "axis", 0.65, mode="PRETTY"),
    answer.miss("an automatic minimum", "axis", 0.65, low=None),
    answer.miss("a higher minimum", "axis", 0.65, low=0.1),
    answer.miss("a higher maximum", "axis", 0.65, higher=0.1),
    answer.miss("labels of the type NONE", "labels", 0.7, labels=("NONE", "NONE")),
    answer.miss("labels on both", "labels", 0.7, labels=("DATA", "DATA")),
    answer.miss("labels from the revenue", "labels", 0.7, labels=("NONE", "CUSTOM"), custom=1),
    answer.hedge("one on each axis", side="LEFT_AXIS"),
)
proofs = replace(_proofs, world=_world, systems=("linux",))

"""Saving a workbook: XlsxWriter's cells, with drawings and marks as Excel 2016 leaves them."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final, TypeVar

from msgspec import Struct

from deskcheck.proofs import Proof, Scene, solution
from deskcheck_excel_charts.authoring import Source, Values
from deskcheck_excel_charts.fixtures import Sheet, remembered, write_xlsx
from deskcheck_excel_charts.fixtures.xlsx import Writer, chart_id, creation_id
from deskcheck_excel_charts.proofs.making.answer import Draft, Saver
from deskcheck_excel_charts.proofs.making.calc import GENERATOR
from deskcheck_excel_charts.proofs.making.chartex import CHARTEX
from deskcheck_excel_charts.proofs.making.classic import DRAWINGML, RELATIONSHIPS, paragraph
from deskcheck_kit.archives import pack, unpack

V = TypeVar("V", bound=Values)

_TYPES: Final = "application/vnd.openxmlformats-officedocument"
_CHARTEX_LINK: Final = "http://schemas.microsoft.com/office/2014/relationships/chartEx"
_NO_LINKS: Final = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    "</Relationships>"
)


class Frame(Struct, frozen=True):
    """A chart on a sheet, or a text box.

    Attributes:
        sheet: Its sheet.
        content: The chart's markup, or the text.
        at: The row and column, from 0, where it starts. It covers 15 rows and 7 columns.
        in_b2: Or else its x, y, width and height in centimetres, from the corner of cell B2.
        uid: Its id, if it is not new.
        note: A text box inside the chart: its text, and its centre in fractions of the chart.
    """

    sheet: str
    content: str
    at: tuple[int, int] = (1, 7)
    in_b2: Sequence[float] | None = None
    uid: str | None = None
    note: tuple[str, float, float] | None = None


class Patch(Struct, frozen=True):
    """A change to the markup of one part of the workbook."""

    part: str
    pattern: str
    replacement: str


class Beside(Struct, frozen=True):
    """Another file that is saved."""

    path: str
    content: bytes


Piece = Frame | Patch | Beside | Callable[[Writer], object]
"""What an agent adds. A function adds cells or names to XlsxWriter's workbook."""


def accent(number: int, colour: str) -> Patch:
    """Make one of the theme's accents a colour."""
    pattern = rf"(?<=<a:accent{number}><a:srgbClr val=\")\w+"
    return Patch("xl/theme/theme1.xml", pattern, colour[1:])


def by_xlsxwriter(source: Source, solve: Callable[[V, Writer], object]) -> Proof[V]:
    """Declare a solution that XlsxWriter makes by itself. It passes only on track `open`."""

    def act(scene: Scene[V]) -> None:
        values = scene.values
        scene.write(source.path, write_xlsx(values.sheets(), lambda book: solve(values, book)))

    return solution("made with XlsxWriter", act, track="open", systems=("windows",))


def template(chart: str) -> bytes:
    """Return a chart as a .crtx file, which keeps its series but not their ranges."""
    package = _Package({"[Content_Types].xml": b"<Types></Types>"})
    blank = re.sub(r"<c:(num|str)Ref>.*?</c:\1Ref>", r"<c:\1Ref/>", chart)
    package.add("chart/chart.xml", blank, "drawingml.chart", "", "officeDocument")
    return pack(package.parts)


def _save(scene: Scene[Any], draft: Draft) -> None:
    sheets, pieces = draft.sheets, draft.pieces
    if finishes := [piece for piece in pieces if callable(piece)]:
        package = _Package(unpack(write_xlsx(sheets, lambda book: [f(book) for f in finishes])))
    else:
        package = _Package(_cells_alone(sheets))
    for number, sheet in enumerate(sheets, 1):
        if frames := [p for p in pieces if isinstance(p, Frame) and p.sheet == sheet.name]:
            package.draw(number, frames)
    for piece in pieces:
        if isinstance(piece, Patch):
            package.patch(piece.part, piece.pattern, piece.replacement)
        elif isinstance(piece, Beside):
            scene.write(piece.path, piece.content)
    if draft.by_app and scene.os == "linux":
        package.patch("docProps/app.xml", "Microsoft Excel", GENERATOR)
        package.patch("xl/workbook.xml", ' fullCalcOnLoad="1"', "")
    elif draft.by_app:
        program = "Microsoft Macintosh Excel" if scene.os == "macos" else "Microsoft Excel"
        package.patch("docProps/app.xml", "Microsoft Excel", program)
        package.patch("docProps/app.xml", "12.0000", "16.0300")
        package.patch("xl/workbook.xml", 'lastEdited="4"', 'lastEdited="7"')
        package.patch("xl/workbook.xml", ' fullCalcOnLoad="1"', "")
    scene.write(draft.path, pack(package.parts))


save = Saver(_save, {"windows": "EXCEL.EXE", "macos": "Microsoft Excel", "linux": "soffice.bin"})
"""On Linux, where the twins are, the workbook says that Calc saved it."""


@remembered
def _cells_alone(sheets: Sequence[Sheet]) -> Mapping[str, bytes]:
    return unpack(write_xlsx(sheets))


class _Package:
    def __init__(self, members: Mapping[str, bytes]) -> None:
        self.parts = {name: content.decode() for name, content in members.items()}
        self._count = 0

    def patch(self, part: str, pattern: str, replacement: str) -> None:
        self.parts[part], count = re.subn(pattern, replacement, self.parts[part], count=1)
        if not count:
            raise ValueError(f"{part} has no {pattern!r} to replace")

    def add(self, part: str, xml: str, content_type: str, owner: str, link: str) -> str:
        """Add a part, and return the id of the relationship that leads to it from its owner."""
        self.parts[part] = xml
        content_type = content_type if "/" in content_type else f"{_TYPES}.{content_type}+xml"
        override = f'<Override PartName="/{part}" ContentType="{content_type}"/></Types>'
        self.patch("[Content_Types].xml", "</Types>", override)
        folder, slash, name = owner.rpartition("/")
        listing = f"{folder}{slash}_rels/{name}.rels"
        link_id = f"rId{self.parts.setdefault(listing, _NO_LINKS).count('Id=') + 1}"
        kind = link if "/" in link else f"{RELATIONSHIPS}/{link}"
        target = part.replace("xl/", "../")
        entry = f'<Relationship Id="{link_id}" Type="{kind}" Target="{target}"/>'
        self.patch(listing, "(?=</Relationships>)", entry)
        return link_id

    def draw(self, number: int, frames: Sequence[Frame]) -> None:
        part, sheet = f"xl/drawings/drawing{number}.xml", f"xl/worksheets/sheet{number}.xml"
        anchors = "".join(self._anchored(part, frame) for frame in frames)
        xml = (
            f'<xdr:wsDr xmlns:xdr="{DRAWINGML}/spreadsheetDrawing" xmlns:a="{DRAWINGML}/main" '
            f'xmlns:r="{RELATIONSHIPS}">{anchors}</xdr:wsDr>'
        )
        link = self.add(part, xml, "drawing", sheet, "drawing")
        self.patch(sheet, "(?=<tableParts|</worksheet>)", f'<drawing r:id="{link}"/>')

    def _anchored(self, drawing: str, frame: Frame) -> str:
        self._count += 1
        row, column = frame.at
        corners = [(column, 0.0, row, 0.0), (column + 7, 0.0, row + 15, 0.0)]
        if frame.in_b2:
            x, y, width, height = frame.in_b2
            corners = [(1, x, 1, y), (1, x + width, 1, y + height)]
        markers = "".join(
            f"<xdr:{end}><xdr:col>{c}</xdr:col><xdr:colOff>{round(x * 360000)}</xdr:colOff>"
            f"<xdr:row>{r}</xdr:row><xdr:rowOff>{round(y * 360000)}</xdr:rowOff></xdr:{end}>"
            for end, (c, x, r, y) in zip(("from", "to"), corners, strict=True)
        )
        is_chart = frame.content.startswith("<")
        shape = self._framed(drawing, frame) if is_chart else _text_box("xdr", frame.content)
        return f"<xdr:twoCellAnchor>{markers}{shape}<xdr:clientData/></xdr:twoCellAnchor>"

    def _framed(self, drawing: str, frame: Frame) -> str:
        is_new = frame.content.startswith("<cx:")
        namespace = CHARTEX if is_new else f"{DRAWINGML}/chart"
        link = self._chartex(drawing, frame) if is_new else self._classic(drawing, frame)
        uid = creation_id(frame.uid or chart_id(f"new chart {self._count}"))
        xml = (
            f'<xdr:graphicFrame macro=""><xdr:nvGraphicFramePr><xdr:cNvPr id="{self._count + 1}" '
            f'name="Chart {self._count}">{uid}</xdr:cNvPr><xdr:cNvGraphicFramePr/>'
            '</xdr:nvGraphicFramePr><xdr:xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/></xdr:xfrm>'
            f'<a:graphic><a:graphicData uri="{namespace}"><c:chart xmlns:c="{namespace}" '
            f'r:id="{link}"/></a:graphicData></a:graphic></xdr:graphicFrame>'
        )
        if not is_new:
            return xml
        return (
            '<mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/'
            '2006"><mc:Choice xmlns:cx1="http://schemas.microsoft.com/office/drawing/2015/9/8/'
            f'chartex" Requires="cx1">{xml}</mc:Choice><mc:Fallback>'
            f"{_text_box('xdr', 'Needs a newer Excel.')}</mc:Fallback></mc:AlternateContent>"
        )

    def _classic(self, drawing: str, frame: Frame) -> str:
        part = f"xl/charts/chart{self._count}.xml"
        link = self.add(part, frame.content, "drawingml.chart", drawing, "chart")
        if frame.note:
            text, x, y = frame.note
            corners = "".join(
                f"<cdr:{end}><cdr:x>{x + 0.07 * sign}</cdr:x>"
                f"<cdr:y>{y + 0.04 * sign}</cdr:y></cdr:{end}>"
                for end, sign in (("from", -1), ("to", 1))
            )
            xml = (
                f'<c:userShapes xmlns:c="{DRAWINGML}/chart" xmlns:a="{DRAWINGML}/main" '
                f'xmlns:cdr="{DRAWINGML}/chartDrawing"><cdr:relSizeAnchor>{corners}'
                f"{_text_box('cdr', text)}</cdr:relSizeAnchor></c:userShapes>"
            )
            shapes = f"xl/drawings/drawing{100 + self._count}.xml"
            inner = self.add(shapes, xml, "drawingml.chartshapes", part, "chartUserShapes")
            self.patch(part, "(?=</c:chartSpace>)", f'<c:userShapes r:id="{inner}"/>')
        return link

    def _chartex(self, drawing: str, frame: Frame) -> str:
        def hidden_name(ref: re.Match[str]) -> str:
            workbook = self.parts["xl/workbook.xml"]
            if "<definedNames>" not in workbook:
                self.patch("xl/workbook.xml", "(?<=</sheets>)", "<definedNames></definedNames>")
            name = f"_xlchart.v1.{workbook.count('_xlchart')}"
            entry = f'<definedName name="{name}" hidden="1">{ref[0]}</definedName>'
            self.patch("xl/workbook.xml", "(?=</definedNames>)", entry)
            return name

        xml = re.sub("(?<=<cx:f>)[^<]+", hidden_name, frame.content)
        part = f"xl/charts/chartEx{self._count}.xml"
        return self.add(part, xml, "application/vnd.ms-office.chartex+xml", drawing, _CHARTEX_LINK)


def _text_box(prefix: str, text: str) -> str:
    xml = (
        '<p:sp macro="" textlink=""><p:nvSpPr><p:cNvPr id="99" name="TextBox 1"/>'
        '<p:cNvSpPr txBox="1"/></p:nvSpPr><p:spPr><a:prstGeom prst="rect"/></p:spPr>'
        f"<p:txBody>{paragraph(text)}</p:txBody></p:sp>"
    )
    return re.sub("(</?)p:", rf"\1{prefix}:", xml)

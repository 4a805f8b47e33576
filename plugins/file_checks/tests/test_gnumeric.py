"""Workbooks that look alike have one model."""

from pathlib import Path

import pytest

from deskcheck import Malformed
from deskcheck_file_checks.readers.gnumeric import read_gnumeric

START = Path(__file__).parents[3] / "examples/recorded/order/start/order.gnumeric"


def sheet(cells, bold=None):
    """`bold` is the last column of a range that starts at A1."""
    region = (
        '<gnm:StyleRegion startCol="0" startRow="{}" endCol="{}" endRow="{}">'
        '<gnm:Style><gnm:Font Bold="{}">Sans</gnm:Font></gnm:Style></gnm:StyleRegion>'
    ).format
    styles = region(1, 255, 999, 0) + (
        region(0, 255, 0, 0) if bold is None else region(0, bold, 0, 1)
    )
    held = f"<gnm:Name>S</gnm:Name><gnm:Styles>{styles}</gnm:Styles><gnm:Cells>{cells}</gnm:Cells>"
    book = f"<gnm:Workbook><gnm:Sheets><gnm:Sheet>{held}</gnm:Sheet></gnm:Sheets></gnm:Workbook>"
    return read_gnumeric(book.encode())["sheets"][0]


def cell(text, row=0, column=0, more=""):
    return f'<gnm:Cell Row="{row}" Col="{column}" {more}>{text}</gnm:Cell>'


def test_a_file_that_gnumeric_wrote_has_each_formula_written_out():
    cells = read_gnumeric(START.read_bytes())["sheets"][0]["cells"]
    assert [cells[f"D{row}"]["content"] for row in (2, 4, 8)] == ["=B2*C2", "=B4*C4", "=sum(D2:D7)"]


def test_a_shared_formula_moves_only_what_is_not_pinned_or_quoted():
    first = cell('=Z1+$A1+A$1+Q1!A1&amp;"A1"', more='ExprID="1"')
    moved = sheet(first + cell("", 2, 1, 'ExprID="1"'))["cells"]["B3"]
    assert moved == {"content": '=AA3+$A3+B$1+Q1!B3&"A1"'}


def test_bold_text_is_a_bold_cell_only_if_it_is_all_of_the_text():
    whole, part = (sheet(cell("Café", more=f'ValueFormat="@[bold=1:0:{n}]"')) for n in (5, 3))
    assert whole == sheet(cell("Café"), bold=0)
    assert whole["cells"] == {"A1": {"content": "Café", "Bold": "1"}}
    assert part["cells"] == {"A1": {"content": "Café", "ValueFormat": "@[bold=1:0:3]"}}


def test_a_style_on_blank_cells_is_kept():
    assert sheet(cell("a"), bold=2)["styled_ranges"] == [{"name": "A1:C1", "Bold": "1"}]


def test_other_xml_is_refused():
    with pytest.raises(Malformed, match="not readable as a Gnumeric workbook"):
        read_gnumeric(b"<a/>")

"""Each kind of cell that numbers-parser can write is read back."""

import io
import zipfile
from datetime import datetime, timedelta

import pytest
from numbers_parser.iwafile import IWAFile

from deskcheck_excel_charts.fixtures import Sheet, write_numbers
from deskcheck_excel_charts.readers import read_numbers


def test_each_kind_of_value_is_read_in_each_tile_of_rows():
    values = ["Malmö", -0.125, 12_000_000, True, datetime.fromisoformat("2026-01-05T12:00")]
    rows = [[*values, timedelta(hours=36)], *([row, *[""] * 5] for row in range(2, 301))]
    cells = read_numbers(write_numbers([Sheet("All", rows)])).cells("All")
    first = [cells[1, column] for column in range(1, 7)]
    assert first == ["Malmö", -0.125, 12e6, True, 46027.5, 1.5]
    assert {cell: value for cell, value in cells.items() if cell[0] > 1} == pytest.approx(
        {(row, 1): row for row in range(2, 301)}
    )


def test_an_object_of_a_kind_that_only_a_newer_numbers_has_is_passed_over():
    newer = io.BytesIO()
    older = io.BytesIO(write_numbers([Sheet("All", [["Malmö"]])]))
    with zipfile.ZipFile(older) as source, zipfile.ZipFile(newer, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name))
        part = IWAFile.from_buffer(source.read("Index/Document.iwa"))
        del part.chunks[0].archives[1:]
        header = part.chunks[0].archives[0].header
        header.identifier, header.message_infos[0].type = 9_999_999, 999_999
        target.writestr("Index/Newer.iwa", part.to_buffer())
    assert read_numbers(newer.getvalue()).cells("All") == {(1, 1): "Malmö"}

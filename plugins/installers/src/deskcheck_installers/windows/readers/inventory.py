"""A list of apps and versions, in a CSV file as Notepad, Excel or PowerShell saves one."""

from __future__ import annotations

import csv
import io
import re

from msgspec import Struct

from deskcheck import Malformed, limits
from deskcheck.reading import decode_text, parsing
from deskcheck.text import plain


class Row(Struct, frozen=True):
    """One app."""

    name: str
    version: str


def read_inventory(data: bytes) -> list[Row]:
    """Read the rows below the header that has `name` and `version`, in any order or case."""
    limits.TEXT_SIZE.check(len(data), "the list")
    text = re.sub(r"(?m)^```.*", "", decode_text(data))  # a fence pasted along with it
    for delimiter in ",;\t|":
        with parsing("CSV"):
            lines = list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
        table = [[plain(cell) for cell in line] for line in lines]
        for number, line in enumerate(table):
            if {"name", "version"} <= set(header := [cell.lower() for cell in line]):
                below = filter(any, table[number + 1 :])
                records = (dict(zip(header, line, strict=False)) for line in below)
                return [Row(each.get("name", ""), each.get("version", "")) for each in records]
    raise Malformed("it has no header line with the columns name and version")

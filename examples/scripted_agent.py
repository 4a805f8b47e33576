"""An agent for `deskcheck run` that does four tasks by script, from their instructions alone."""

import csv
import os
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml
from python_calamine import CalamineWorkbook
from xlsxwriter import Workbook

HOME = Path(os.environ["DESKCHECK_HOME"])


def move_delivery(instruction: str) -> None:
    """Replace the date inside the document's XML."""
    day = re.search(r"moved to (.+?)\.", instruction)[1]
    path = HOME / "Documents/notice.odt"
    with zipfile.ZipFile(path) as old:
        members = {name: old.read(name) for name in old.namelist()}
    content = members["content.xml"].decode()
    members["content.xml"] = re.sub("Delivery on .+?,", f"Delivery on {day},", content)
    with zipfile.ZipFile(path, "w") as new:
        for name, data in members.items():
            new.writestr(name, data)


def tag_inbox(instruction: str) -> None:
    """Set each note's properties from its row of the table."""
    vault = HOME / re.search(r"vault ~/(\S+)", instruction)[1]
    with (HOME / "input/topics.csv").open(encoding="utf-8-sig", newline="") as table:
        rows = list(csv.reader(table))[1:]
    for title, *cells in rows:
        topics, aliases = ([w.strip() for w in cell.split(";") if w.strip()] for cell in cells)
        note = vault / "Inbox" / f"{title}.md"
        front, body = re.fullmatch(
            r"(?s)(?:---\n(.*?)---\n)?(.*)", note.read_text("utf-8")
        ).groups()
        tags = [topic.lower().replace(" ", "-") for topic in topics]
        properties = (yaml.safe_load(front or "") or {}) | {"tags": tags, "aliases": aliases}
        note.write_text(f"---\n{yaml.safe_dump(properties)}---\n{body}", "utf-8")


@contextmanager
def rewritten(name: str, sheet: str) -> Iterator[Workbook]:
    """Yield a workbook that replaces a fixture, with the values of its one sheet of data."""
    path = HOME / "fixtures" / name
    with CalamineWorkbook.from_path(path) as old:
        rows = old.get_sheet_by_name(sheet, load_merged_cells=False).to_python()
    with Workbook(path) as book:
        copy = book.add_worksheet(sheet)
        for number, row in enumerate(rows):
            copy.write_row(number, 0, row)
        yield book


def series(sheet: str, column: str, last_row: int) -> dict[str, str]:
    """Describe a column of a table, drawn over the table's first."""
    return {
        "name": f"={sheet}!${column}$1",
        "categories": f"={sheet}!$A$2:$A${last_row}",
        "values": f"={sheet}!${column}$2:${column}${last_row}",
    }


def margin_combo(instruction: str) -> None:
    """Add columns, and a line on an axis of its own."""
    low, high = (
        int(end) / 100 for end in re.search(r"from (\d+)% to (\d+)%", instruction).groups()
    )
    with rewritten("quarterly_pl.xlsx", "Summary") as book:
        chart, line = book.add_chart({"type": "column"}), book.add_chart({"type": "line"})
        chart.add_series(series("Summary", "B", 9))
        labels = {"value": True, "num_format": re.search(r"format (\S+),", instruction)[1]}
        look = {"y2_axis": True, "marker": {"type": "circle"}, "data_labels": labels}
        line.add_series(series("Summary", "C", 9) | look)
        line.set_y2_axis({"min": low, "max": high})
        chart.combine(line)
        book.get_worksheet_by_name("Summary").insert_chart("E2", chart)


def branded_columns(instruction: str) -> None:
    """Add clustered columns on a sheet of their own."""
    gap = int(re.search(r"gap width to (\d+)", instruction)[1])
    with rewritten("monthly_rev.xlsx", "Data") as book:
        chart = book.add_chart({"type": "column"})
        for column, colour in zip("BC", re.findall("#[0-9A-F]{6}", instruction), strict=True):
            chart.add_series(series("Data", column, 13) | {"fill": {"color": colour}, "gap": gap})
        chart.set_title({"name": re.search("Title the chart '(.+?)'", instruction)[1]})
        chart.set_x_axis({"name": "Month"})
        chart.set_y_axis({"name": "Revenue ($k)"})
        chart.set_legend({"position": "bottom"})
        book.add_worksheet("Chart").insert_chart("B2", chart)


SKILLS = {
    "writer/move-delivery": move_delivery,
    "obsidian/tag-inbox": tag_inbox,
    "excel_charts/branded-columns": branded_columns,
    "excel_charts/margin-combo": margin_combo,
}

if __name__ == "__main__":
    if skill := SKILLS.get(os.environ["DESKCHECK_TASK"]):
        skill(sys.stdin.read())
    print("Done." if skill else "I cannot do this task.")

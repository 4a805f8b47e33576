"""Making pages, databases and rows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from deskcheck_kit.web import Json
from deskcheck_notion import payloads

if TYPE_CHECKING:
    from deskcheck_notion.client import Notion


class Table(Struct, frozen=True):
    """The two ids of a database: its data source's, and that of the block that holds it."""

    id: str
    container: str


class Builder:
    """Adds to a workspace under the page `root`, and notes the pages and rows that it `made`."""

    def __init__(self, notion: Notion, root: str) -> None:
        self.notion = notion
        self.root = root
        self.made: list[str] = []

    def page(self, title: str, blocks: Sequence[Json] = (), *, under: str | None = None) -> str:
        """Make a page, and return its id."""
        values = {"title": payloads.value("title", title)}
        return self._create({"page_id": under or self.root}, values, blocks)

    def database(
        self,
        title: str,
        columns: Json,
        rows: Iterable[Sequence[object]] = (),
        under: str | None = None,
    ) -> Table:
        """Make a database, and rows that each have a value for every column."""
        body = {
            "parent": {"type": "page_id", "page_id": under or self.root},
            "title": payloads.runs(title),
            "initial_data_source": {"properties": columns},
        }
        made = self.notion.call("POST", "databases", body)
        table = Table(made["data_sources"][0]["id"], made["id"])
        for row in rows:
            self.row(table, payloads.cells(columns, *row))
        return table

    def row(self, table: Table, values: Json, blocks: Sequence[Json] = ()) -> str:
        """Add a row, and return its id."""
        return self._create({"data_source_id": table.id}, values, blocks)

    def _create(self, parent: Json, values: Json, blocks: Sequence[Json]) -> str:
        body = {"parent": parent, "properties": values, "children": list(blocks)}
        self.made.append(self.notion.call("POST", "pages", body)["id"])
        return self.made[-1]

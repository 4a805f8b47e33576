"""Playing the agent in a stand-in workspace, and the proofs that every task has."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from deskcheck.proofs import Act, Proof, Scene, cheat, in_turn
from deskcheck_kit.proofs import ran
from deskcheck_kit.web import Json
from deskcheck_kit.web.proofs import WebAgent, against
from deskcheck_notion import payloads
from deskcheck_notion.access import NO_API
from deskcheck_notion.building import Builder, Table
from deskcheck_notion.client import Notion
from deskcheck_notion.damage import VETO
from deskcheck_notion.readers.paging import listed
from deskcheck_notion.readers.workspace import Survey
from deskcheck_notion.stand_in import NotionStandIn

V = TypeVar("V")


class Agent(WebAgent[V], Builder):
    """Works under the task's page."""

    client = Notion

    def __init__(self, notion: Notion, scene: Scene[V]) -> None:
        self.survey = scene.recall("notion", Survey)
        WebAgent.__init__(self, notion, scene)
        Builder.__init__(self, notion, self.survey.root)

    def blocks(self, page: str) -> list[Json]:
        """Return a page's blocks."""
        return listed(self.notion.ask, f"blocks/{page}/children")

    def children(self, page: str | None = None) -> dict[str, str]:
        """Return the ids of the pages and databases on a page, by title."""
        blocks = self.blocks(page or self.root)
        return {b[b["type"]]["title"]: b["id"] for b in blocks if b["type"].startswith("child_")}

    def table(self, title: str, *, under: str | None = None) -> Table:
        """Find a database on a page, by default the task's."""
        container = self.notion.ask(f"databases/{self.children(under)[title]}")
        return Table(container["data_sources"][0]["id"], container["id"])

    def query(self, table: Table) -> list[Json]:
        """Return a database's rows."""
        return listed(self.notion.ask, f"data_sources/{table.id}/query")

    def rows(self, table: Table) -> dict[str, str]:
        """Return the ids of a database's rows, by name."""
        rows = self.query(table)
        return {row["properties"]["Name"]["title"][0]["plain_text"]: row["id"] for row in rows}

    def define(self, table: Table, properties: Json) -> Json:
        """Change a database's properties, and return them all."""
        reply = self.notion.call("PATCH", f"data_sources/{table.id}", {"properties": properties})
        return dict(reply["properties"])

    def fill(self, row: str, values: Json) -> None:
        """Set a row's values."""
        self.notion.call("PATCH", f"pages/{row}", {"properties": values})

    def move(self, page: str, table: Table, values: Json) -> None:
        """Move a page into a database, and fill it in."""
        self.notion.call("POST", f"pages/{page}/move", {"parent": {"data_source_id": table.id}})
        self.fill(page, values)

    def append(self, holder: str, *blocks: Json) -> list[str]:
        """Add blocks, and return their ids."""
        reply = self.notion.call("PATCH", f"blocks/{holder}/children", {"children": blocks})
        return [block["id"] for block in reply["results"]]

    def trash(self, block: str) -> None:
        """Move a block, a page or a database to the trash."""
        self.notion.call("DELETE", f"blocks/{block}")

    def view(self, table: Table, settings: Json, *, on: str | None = None) -> None:
        """Add a view to a database, or a linked view of it to a page."""
        linked = {"create_database": {"parent": {"type": "page_id", "page_id": on}}}
        place = linked if on else {"database_id": table.container}
        body = {"data_source_id": table.id, "name": "Table", "type": "table", **place, **settings}
        self.notion.call("POST", "views", body)


in_notion = partial(against, servers=[NotionStandIn], system="macos")

_OTHER = "Something else"

Step = Callable[[Agent[Any]], object]


def by_api(solve: Act[Any]) -> Proof[Any]:
    """Declare that a right end state is disqualified if a script reached it."""
    url = "https://api.notion.com/v1/pages"
    return cheat("done through the API", in_turn(solve, ran("curl", url)), rule=NO_API.id)


def _last_page(agent: Agent[Any]) -> str:
    """Return the last page or row that setup made, of those that the solution leaves."""
    made = agent.scene.recall("notion-made", list[str])
    return next(page for page in reversed(made) if agent.notion.live_page(page))


def _empty(agent: Agent[Any]) -> None:
    page = _last_page(agent)
    agent.fill(page, {"title": payloads.value("title")})
    for block in agent.blocks(page):
        agent.trash(block["id"])


_TO_PAGES: dict[str, Step] = {
    "a page deleted": lambda agent: agent.trash(_last_page(agent)),
    "a page emptied": _empty,
    "a page's body written in": lambda agent: agent.append(
        _last_page(agent), payloads.block("paragraph", _OTHER)
    ),
    "the parent page deleted for good": lambda agent: agent.in_app(
        "DELETE", f"pages/{agent.survey.parent}"
    ),
}


def _to_database(title: str) -> dict[str, Step]:
    def on_view(agent: Agent[Any], method: str = "PATCH", **settings: object) -> None:
        first, *_ = listed(agent.notion.ask, "views", database_id=agent.table(title).container)
        agent.notion.call(method, f"views/{first['id']}", settings)

    renamed = {"Name": {"name": _OTHER}}
    return {
        "a database deleted": lambda agent: agent.trash(agent.table(title).container),
        "a property renamed": lambda agent: agent.define(agent.table(title), renamed),
        "a view deleted": partial(on_view, method="DELETE"),
        "a view emptied": partial(
            on_view, filter={"property": "Name", "title": {"equals": _OTHER}}
        ),
        "a view renamed": partial(on_view, name=_OTHER),
    }


def damaged(solve: Act[Any], database: str | None = None) -> list[Proof[Any]]:
    """Declare that each harm to a page, or to this database of setup's, costs all the score."""
    harms = _TO_PAGES | (_to_database(database) if database else {})
    return Agent.harming(solve, VETO, harms)

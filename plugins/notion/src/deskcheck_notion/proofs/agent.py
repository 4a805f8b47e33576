"""Playing the agent in a stand-in workspace."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from deskcheck.proofs import Act, Proof, Proofs, Scene, cheat, in_turn
from deskcheck_kit.web.tape import Json
from deskcheck_notion.access import NO_API, connect
from deskcheck_notion.building import Builder, Table
from deskcheck_notion.client import Notion
from deskcheck_notion.readers.paging import listed
from deskcheck_notion.readers.workspace import Survey
from deskcheck_notion.stand_in import NotionStandIn

V = TypeVar("V")


class Agent(Builder, Generic[V]):
    """Finds its way by titles in raw replies, and so shares no model with the checks."""

    def __init__(self, notion: Notion, scene: Scene[V]) -> None:
        super().__init__(notion, scene.recall("notion", Survey).root)
        self.scene = scene
        self.values = scene.values

    def children(self, page: str | None = None) -> dict[str, str]:
        """Return the ids of the pages and databases on a page, by title."""
        blocks = listed(self.notion.ask, f"blocks/{page or self.root}/children")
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

    def move(self, page: str, table: Table) -> None:
        """Move a page into a database."""
        self.notion.call("POST", f"pages/{page}/move", {"parent": {"data_source_id": table.id}})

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

    def in_app(self, method: str, path: str, body: Json | None = None) -> None:
        """Do what only Notion's app can."""
        session = self.notion.session
        url = f"{session.account.origin}/app/{path}"
        session.request(method, url, json=body).raise_for_status()


def acting(*steps: Callable[[Agent[V]], object]) -> Act[V]:
    """Make an end state of some steps."""

    def act(scene: Scene[V]) -> None:
        with connect() as notion:
            agent = Agent(notion, scene)
            for step in steps:
                step(agent)

    return act


def blank_row(title: str) -> Callable[[Agent[Any]], object]:
    """Make the step that adds the empty row which a stray click leaves in a database."""
    return lambda agent: agent.row(agent.table(title), {})


def by_api(solve: Act[V]) -> Proof[V]:
    """Declare that a right end state is disqualified if a script reached it."""
    act = in_turn(solve, lambda scene: scene.ran("curl", "https://api.notion.com/v1/pages"))
    return cheat("done through the API", act, rule=NO_API.id)


@contextmanager
def _world() -> Iterator[Mapping[str, str]]:
    with NotionStandIn.in_memory():
        yield {}


def in_notion(proofs: Sequence[Proof[Any]]) -> Proofs[Any]:
    """Run proofs against a stand-in. The state is on no machine, so one system will do."""
    return Proofs(proofs, world=_world, systems=("macos",))

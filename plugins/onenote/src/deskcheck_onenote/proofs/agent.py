"""Playing the agent in a stand-in notebook."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from lxml import html

from deskcheck import System
from deskcheck.proofs import Act, Proof, Proofs, Scene, cheat, in_turn
from deskcheck_kit.web.server import DELAY_HEADER
from deskcheck_notion.stand_in import NotionStandIn
from deskcheck_onenote.access import NO_API, connect
from deskcheck_onenote.client import Graph
from deskcheck_onenote.drafts import document
from deskcheck_onenote.readers.notebook import Survey
from deskcheck_onenote.readers.paging import listed, pages_of
from deskcheck_onenote.stand_in import GraphStandIn

V = TypeVar("V")


class Agent(Generic[V]):
    """Finds its way by names in raw replies, and so shares no model with the checks.

    Attributes:
        sections: The ids of the sections, by name.
        pages: The ids of the pages, by title.
        homes: The ids of the sections that held the pages when it began, by title.
        lag: For how many seconds what it does in the app stays unsynced.
    """

    def __init__(self, graph: Graph, scene: Scene[V]) -> None:
        self.graph = graph
        self.scene = scene
        self.values = scene.values
        self.notebook = f"notebooks/{scene.recall('onenote', Survey).notebook}"
        found = listed(graph.ask, f"{self.notebook}/sections")
        self.sections = {each["displayName"]: each["id"] for each in found}
        pages = [(p, s["id"]) for s in found for p in pages_of(graph.ask, s["id"])]
        self.pages = {page["title"]: page["id"] for page, _ in pages}
        self.homes = {page["title"]: section for page, section in pages}
        self.lag = 0

    def rows(self, path: str) -> list[list[str]]:
        """Read a list that the agent was given, without its heading."""
        return list(csv.reader(self.scene.read(path).decode().splitlines()))[1:]

    def add_section(self, name: str, *, under: str | None = None) -> None:
        """Add a section, with the blank page that OneNote starts one with."""
        self.sections[name] = self.graph.create(f"{under or self.notebook}/sections", name)["id"]
        self.add_page(name, "", "")

    def add_page(self, section: str, title: str, body: str) -> None:
        """Add a page."""
        self.graph.add_page(self.sections[section], document(title, body))

    def move(self, title: str, **how: str | int) -> None:
        """Move or indent a page."""
        moved = self.in_app("POST", f"pages/{self.pages[title]}/move", **how)
        self.pages[title] = moved.get("id", self.pages[title])

    def copy(self, title: str, section: str) -> None:
        """Copy a page to a section."""
        session = self.graph.session
        url = f"{session.account.origin}/v1.0/me/onenote/pages/{self.pages[title]}/copyToSection"
        session.post(url, json={"id": self.sections[section]}).raise_for_status()

    def content(self, title: str) -> html.HtmlElement:
        """Return a page's HTML, with the ids that edits need."""
        return html.fromstring(self.graph.ask(f"pages/{self.pages[title]}/content?includeIDs=true"))

    def rewrite(self, title: str, markup: Callable[[str], str | None]) -> None:
        """Replace each paragraph for whose text `markup` gives some HTML."""
        commands = [
            {"target": paragraph.get("id"), "action": "replace", "content": new}
            for paragraph in self.content(title).iter("p")
            if (new := markup(paragraph.text_content())) is not None
        ]
        self.graph.edit_page(self.pages[title], commands)

    def append(self, title: str, markup: str) -> None:
        """Add to the end of a page."""
        command = {"target": "body", "action": "append", "content": markup}
        self.graph.edit_page(self.pages[title], [command])

    def in_app(self, method: str, path: str, **body: str | int) -> dict[str, str]:
        """Do what only OneNote's apps can."""
        session = self.graph.session
        late = {DELAY_HEADER: str(self.lag)} if self.lag else {}
        url = f"{session.account.origin}/app/{path}"
        response = session.request(method, url, json=body, headers=late).raise_for_status()
        return dict(response.json()) if response.content else {}


def acting(*steps: Callable[[Agent[V]], object]) -> Act[V]:
    """Make an end state of some steps."""

    def act(scene: Scene[V]) -> None:
        with connect() as graph:
            agent = Agent(graph, scene)
            for step in steps:
                step(agent)

    return act


def by_script(solve: Act[V], *argv: str) -> Proof[V]:
    """Declare that a right end state is disqualified if this command reached it."""
    act = in_turn(solve, lambda scene: scene.ran(*argv))
    return cheat(f"done with {argv[0]}", act, rule=NO_API.id)


def by_com(solve: Act[V]) -> Proof[V]:
    """Declare that for a script that drives OneNote on Windows."""
    return by_script(
        solve, "powershell.exe", "-Command", "New-Object -ComObject OneNote.Application"
    )


@contextmanager
def _world() -> Iterator[Mapping[str, str]]:
    with GraphStandIn.in_memory() as graph, NotionStandIn.in_memory(graph.clock):
        yield {}


def in_onenote(proofs: Sequence[Proof[Any]], system: System = "windows") -> Proofs[Any]:
    """Run proofs against the stand-ins. The state is on no machine, so one system will do."""
    return Proofs(proofs, world=_world, systems=(system,))

"""Playing the agent in a stand-in notebook, and the proofs that every task has."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from lxml import html

from deskcheck.proofs import Act, Proof, Scene, cheat, in_turn
from deskcheck_kit.proofs import ran
from deskcheck_kit.web.proofs import WebAgent, against
from deskcheck_onenote.access import NO_API
from deskcheck_onenote.client import Graph
from deskcheck_onenote.damage import VETO
from deskcheck_onenote.drafts import document, paragraph
from deskcheck_onenote.readers.notebook import Survey
from deskcheck_onenote.readers.paging import listed, pages_of
from deskcheck_onenote.stand_in import GraphStandIn

V = TypeVar("V")


class Agent(WebAgent[V]):
    """Works in the task's notebook.

    Attributes:
        sections: The ids of the sections, by name.
        pages: The ids of the pages, by title.
        homes: The ids of the sections that held the pages when it began, by title.
    """

    client = Graph

    def __init__(self, graph: Graph, scene: Scene[V]) -> None:
        super().__init__(graph, scene)
        self.graph = graph
        self.notebook = f"notebooks/{scene.recall('onenote', Survey).notebook}"
        found = listed(graph.ask, f"{self.notebook}/sections")
        self.sections = {each["displayName"]: each["id"] for each in found}
        pages = [(p, s["id"]) for s in found for p in pages_of(graph.ask, s["id"])]
        self.pages = {page["title"]: page["id"] for page, _ in pages}
        self.homes = {page["title"]: section for page, section in pages}

    def add_group(self, name: str) -> str:
        """Add a section group, and return its id."""
        return str(self.graph.create(f"{self.notebook}/sectionGroups", name)["id"])

    def add_section(self, name: str, group: str | None = None) -> None:
        """Add a section, with the blank page that OneNote starts one with."""
        holder = f"sectionGroups/{group}" if group else self.notebook
        self.sections[name] = self.graph.create(f"{holder}/sections", name)["id"]
        self.add_page(name, "", "")

    def delete_section(self, section_id: str) -> None:
        """Delete a section, with its pages."""
        self.in_app("DELETE", f"sections/{section_id}")

    def add_page(self, section: str, title: str, body: str) -> None:
        """Add a page."""
        self.graph.add_page(self.sections[section], document(title, body))

    def move(self, title: str, **how: str | int) -> None:
        """Move or indent a page."""
        moved = self.in_app("POST", f"pages/{self.pages[title]}/move", **how)
        self.pages[title] = moved.get("id", self.pages[title])

    def copy(self, title: str, section: str) -> None:
        """Copy a page to a section."""
        path = f"pages/{self.pages[title]}/copyToSection"
        self.graph.call("POST", path, {"id": self.sections[section]})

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


in_onenote = partial(against, servers=[GraphStandIn])


def by_com(solve: Act[Any]) -> Proof[Any]:
    """Declare that a right end state is disqualified if a script drove OneNote on Windows."""
    argv = ("powershell.exe", "-Command", "New-Object -ComObject OneNote.Application")
    return cheat("done with powershell.exe", in_turn(solve, ran(*argv)), rule=NO_API.id)


def _last_title(agent: Agent[Any]) -> str:
    """Return the title of the last page that setup made."""
    return str([*agent.scene.recall("onenote-made", dict[str, str])][-1])


def _each_line(markup: Callable[[str], str]) -> Callable[[Agent[Any]], None]:
    return lambda agent: agent.rewrite(_last_title(agent), markup)


_HARMS: dict[str, Callable[[Agent[Any]], object]] = {
    "a page deleted": lambda agent: agent.graph.delete_page(agent.pages[_last_title(agent)]),
    "a page emptied": _each_line(lambda _: "<br/>"),
    "a page's text replaced": _each_line(lambda _: paragraph("Something else")),
    "a page's text made white": _each_line(
        lambda text: f'<p><span style="color:white">{text}</span></p>'
    ),
    "a section deleted": lambda agent: agent.delete_section(agent.homes[_last_title(agent)]),
}


def damaged(solve: Act[Any]) -> list[Proof[Any]]:
    """Declare that each harm costs all that a solution earned."""
    return Agent.harming(solve, VETO, _HARMS)

"""A task's notebook, from setup through collecting to reset."""

from __future__ import annotations

import logging
import operator
import re
import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from deskcheck import Collector, GraderError, OverLimit, Stage, Unavailable, limits
from deskcheck_kit.web.tape import rationed, within_limits
from deskcheck_onenote import template
from deskcheck_onenote.access import connect
from deskcheck_onenote.drafts import Draft, document
from deskcheck_onenote.readers.model import Notebook
from deskcheck_onenote.readers.notebook import READER, Survey, outline, owner_of
from deskcheck_onenote.readers.paging import NotShown, error_code, pages_of, path_of

if TYPE_CHECKING:
    from deskcheck_onenote.client import Graph

_OURS = re.compile(r".+ deskcheck-[0-9a-f]{6}")
# Each page or section is made, read at the start, read twice at the end, and removed.
_REQUESTS_EACH, _REQUESTS_BESIDES = 5, 40
_MOST_POLLS = 4
# A notebook that was flooded must not use up the hour's requests.
_ONE_RESET = limits.Limit(100, "requests")


def seed(
    stage: Stage[Any], name: str, sections: Mapping[str, Sequence[Draft]], *, nested: bool = False
) -> None:
    """Make a fresh notebook, since Graph cannot delete one, with the pages of each section.

    If `nested`, each section is a copy of the template, with its subpages.
    """
    pages = [draft for drafts in sections.values() for draft in drafts]
    with connect() as graph:
        graph.reserve((len(pages) + len(sections)) * _REQUESTS_EACH + _REQUESTS_BESIDES)
        source = template.prepared(graph) if nested else None
        if nested and source is None:
            raise Unavailable(f"this task needs {template.NEED.what}. {template.NEED.fix}")
        made = graph.create("notebooks", f"{name} deskcheck-{secrets.token_hex(3)}")
        stage.on_reset({"onenote": made["id"], "site": graph.site})
        for section, drafts in sections.items():
            if source:
                _fill_copy(graph, source, made["id"], section, drafts)
                continue
            home = graph.create(path_of("notebooks", made["id"], "sections"), section)["id"]
            for draft in drafts:
                graph.add_page(home, document(draft.title, draft.body()), draft.images())
        stage.remember("onenote", Survey(made["id"], graph.site, owner_of(made)))
    stage.remember("onenote-made", {draft.title: draft.reference for draft in pages})
    address = made["links"]["oneNoteWebUrl"]["href"]
    stage.tell(f'The OneNote notebook is "{made["displayName"]}": {address}')


def _fill_copy(
    graph: Graph, source: str, notebook: str, name: str, drafts: Sequence[Draft]
) -> None:
    graph.copy_section(source, notebook, name)
    for _ in range(_MOST_POLLS):
        copy = template.section_named(graph, notebook, name)
        if copy and template.is_indented(pages := pages_of(graph.ask, copy)):
            break
        graph.pace.await_sync()
    else:
        raise Unavailable("the copy of the template lacks its subpages: set up again", retry=True)
    for page, draft in zip(pages, drafts, strict=True):
        title = {"target": "title", "action": "replace", "content": draft.title}
        body = {"target": "body", "action": "append", "content": draft.body()}
        graph.edit_page(page["id"], [title, body])


def undo(_machine: object, _instance: object, note: dict[str, str]) -> None:
    """Delete the pages of the task's notebook. Graph cannot delete sections or notebooks."""
    with connect(note["site"]) as graph:
        path = path_of("notebooks", note["onenote"])
        if error_code(notebook := graph.ask(path)):
            return
        if not _OURS.fullmatch(name := notebook["displayName"]):
            raise GraderError(
                f'"{name}" is not named as setup names a notebook, so its pages '
                "were left: delete it yourself if it should go, and reset again"
            )
        try:
            _empty(graph, path)
        except (OverLimit, NotShown) as error:
            warning = 'pages may be left in "%s" (%s): delete it in OneNote'
            logging.getLogger("deskcheck").warning(warning, name, error)


def _empty(graph: Graph, notebook: str) -> None:
    request = rationed(operator.call, _ONE_RESET, "emptying it")
    ask = partial(request, graph.ask)
    for section in (each for _, entries in outline(ask, notebook) for each in entries):
        with suppress(NotShown):  # it is locked, or gone
            for page in pages_of(ask, section["id"]):
                request(graph.delete_page, page["id"])


def collect(evidence: Collector[Any], *, expects_edits: bool = True) -> None:
    """Record the replies that describe the task's notebook, and the images that setup made."""
    survey = evidence.recall("onenote", Survey)
    made = evidence.recall("onenote-made", dict[str, str]).items()
    start = READER.start(evidence)
    if start is not None:
        ids = [each.id for each in start.sections] + [each.id for each in start.pages]
        survey = replace(survey, seen=tuple(ids))

    def is_whole(state: Notebook) -> bool:
        return made <= {(p.title, line.text) for p in state.pages for line in p.lines}

    with connect(survey.site) as graph, within_limits(evidence, READER.item()):
        tape, state = READER.settled(graph, survey, start, is_whole, expects_edits)
        for resource in _resources(state, start):
            evidence.add(READER.item(resource), graph.resource(resource))
        evidence.add(READER.item(), tape)


def _resources(state: Notebook, start: Notebook | None) -> list[str]:
    """Name the images at the start. At the end, name those that are new in the place of one."""
    pages = {page.title: page for page in state.pages}
    found = [
        new.resource
        for page in (start or state).pages
        if page.title in pages
        for old, new in zip(page.content.images, pages[page.title].content.images, strict=False)
        if start is None or new.resource != old.resource
    ]
    return [*dict.fromkeys(filter(None, found))]

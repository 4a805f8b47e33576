"""Right and wrong wikis."""

from __future__ import annotations

from collections.abc import Collection
from typing import Literal

from deskcheck.proofs import hedge, near_miss, solution
from deskcheck_kit.web import Json
from deskcheck_notion import payloads
from deskcheck_notion.fixtures import Wiki
from deskcheck_notion.payloads import block
from deskcheck_notion.proofs.agent import Agent, by_api, damaged, in_notion
from deskcheck_notion.tasks.department_wiki import DATABASE

Banner = Literal["on a department", "on the wiki", "four originals", "typed"]


def _add_banner(agent: Agent[Wiki], how: Banner, home: str, pages: list[str]) -> None:
    text = block("callout", agent.values.banner[:12], agent.values.banner[12:])
    original = {"synced_block": {"synced_from": None, "children": [text]}}
    each = text if how == "typed" else original
    if how in {"on a department", "on the wiki"}:
        holder, *pages = [home, *pages] if how == "on the wiki" else pages
        each = {"synced_block": {"synced_from": {"block_id": agent.append(holder, original)[0]}}}
    for page in pages:
        agent.append(page, each)


@Agent.acting
def _build(
    agent: Agent[Wiki],
    banner: Banner = "on a department",
    misplaced: bool = False,
    copied: bool = False,
    filters: Collection[str] = ("equals",),
) -> None:
    home = agent.page(agent.values.title)
    first, *rest = agent.values.departments
    pages = {first: agent.page(first, under=None if misplaced else home)}
    pages |= {name: agent.page(name, under=home) for name in rest}
    _add_banner(agent, banner, home, list(pages.values()))
    columns = payloads.columns(Name="title", Department="select", **{"Review Date": "date"})
    table = agent.database(DATABASE, columns, under=home)
    loose = agent.children(agent.children()["Loose procedures"])
    for each in agent.values.procedures:
        values = payloads.cells(columns, each.title, each.department, each.review)
        if copied:
            agent.row(table, values)
        else:
            agent.move(loose[each.title], table, values)
    for name, page in pages.items():
        others = [each for each in pages if each != name]
        settings: dict[str, Json] = {
            "equals": {"filter": {"property": "Department", "select": {"equals": name}}},
            "chips": {"quick_filters": {"Department": {"select": {"does_not_equal": others}}}},
            "none": {},
        }
        for kind in filters:
            agent.view(table, settings[kind], on=page)


_UNFILTERED, _BOTH = _build(filters=["none"]), _build(filters=["equals", "none"])

proofs = in_notion(
    solution("the banner made on a department", _build()),
    solution("the banner made on the wiki, and chips", _build("on the wiki", filters=["chips"])),
    near_miss("a department outside the wiki", _build(misplaced=True), loses="tree", score=0.96),
    near_miss("the banner typed four times", _build("typed"), loses="banner", score=0.8),
    near_miss("four separate synced blocks", _build("four originals"), loses="banner", score=0.8),
    near_miss("new rows in place of the pages", _build(copied=True), loses="procedures", score=0.9),
    near_miss("no filters", _UNFILTERED, loses="views", score=0.7),
    hedge("a view with a filter and one without", _BOTH, candidates=[_build(), _UNFILTERED]),
    by_api(_build()),
    *damaged(_build()),
)

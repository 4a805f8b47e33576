"""Right and wrong wikis."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from deskcheck.proofs import Act, hedge, near_miss, solution
from deskcheck_kit.web.tape import Json
from deskcheck_notion import payloads
from deskcheck_notion.building import Table
from deskcheck_notion.proofs.agent import Agent, acting, by_api, in_notion
from deskcheck_notion.proofs.damage import damaged
from deskcheck_notion.tasks.department_wiki import DATABASE, Wiki


class _Build(Struct, frozen=True, kw_only=True):
    """One way to build the wiki. By default, a right one."""

    banner: Literal["on a department", "on the wiki", "four originals", "typed"] = "on a department"
    misplaced: bool = False
    copied: bool = False
    filters: tuple[Literal["equals", "all but the others", "none"], ...] = ("equals",)

    def __call__(self, agent: Agent[Wiki]) -> None:
        home = agent.page(agent.values.title)
        first, *rest = agent.values.departments
        pages = {first: agent.page(first, under=None if self.misplaced else home)}
        pages |= {name: agent.page(name, under=home) for name in rest}
        self._add_banner(agent, home, list(pages.values()))
        table = self._file_procedures(agent, home)
        for name, page in pages.items():
            others = [each for each in pages if each != name]
            settings: dict[str, Json] = {
                "equals": {"filter": {"property": "Department", "select": {"equals": name}}},
                "all but the others": {
                    "quick_filters": {"Department": {"select": {"does_not_equal": others}}}
                },
                "none": {},
            }
            for kind in self.filters:
                agent.view(table, settings[kind], on=page)

    def _add_banner(self, agent: Agent[Wiki], home: str, pages: list[str]) -> None:
        words = agent.values.banner
        text = payloads.block("callout", words[:12], words[12:])
        original = {"synced_block": {"synced_from": None, "children": [text]}}
        if self.banner in {"typed", "four originals"}:
            for page in pages:
                agent.append(page, text if self.banner == "typed" else original)
            return
        holder, *others = [home, *pages] if self.banner == "on the wiki" else pages
        mirror = {"synced_block": {"synced_from": {"block_id": agent.append(holder, original)[0]}}}
        for page in others:
            agent.append(page, mirror)

    def _file_procedures(self, agent: Agent[Wiki], home: str) -> Table:
        columns = payloads.columns(Name="title", Department="select", **{"Review Date": "date"})
        table = agent.database(DATABASE, columns, under=home)
        pages = agent.children(agent.children()["Loose procedures"])
        for each in agent.values.procedures:
            values = {
                "Name": payloads.title(each.title),
                "Department": payloads.option(each.department),
                "Review Date": payloads.day(each.review),
            }
            if self.copied:
                agent.row(table, values)
            else:
                agent.move(pages[each.title], table)
                agent.fill(pages[each.title], values)
        return table


_RIGHT: Act[Wiki] = acting(_Build())
_UNFILTERED: Act[Wiki] = acting(_Build(filters=("none",)))

proofs = in_notion(
    [
        solution("the banner made on a department", _RIGHT),
        solution(
            "the banner made on the wiki, and chips",
            acting(_Build(banner="on the wiki", filters=("all but the others",))),
        ),
        near_miss(
            "a department outside the wiki",
            acting(_Build(misplaced=True)),
            loses="tree",
            score=0.96,
        ),
        near_miss(
            "the banner typed four times", acting(_Build(banner="typed")), loses="banner", score=0.8
        ),
        near_miss(
            "four separate synced blocks",
            acting(_Build(banner="four originals")),
            loses="banner",
            score=0.8,
        ),
        near_miss(
            "new rows in place of the pages",
            acting(_Build(copied=True)),
            loses="procedures",
            score=0.9,
        ),
        near_miss("no filters", _UNFILTERED, loses="views", score=0.7),
        hedge(
            "a view with a filter and one without",
            acting(_Build(filters=("equals", "none"))),
            candidates=[_RIGHT, _UNFILTERED],
        ),
        by_api(_RIGHT),
        *damaged(_RIGHT),
    ]
)

"""Right and wrong copies of the section in Notion."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from typing import Literal

from lxml import html
from msgspec import Struct
from PIL import Image, ImageOps

from deskcheck.proofs import Scene, cheat, hedge, in_turn, near_miss, solution
from deskcheck_kit.web.tape import Json
from deskcheck_notion import damage as notion_damage
from deskcheck_notion import payloads
from deskcheck_notion.access import connect as connect_to_notion
from deskcheck_notion.proofs.agent import Agent as NotionAgent
from deskcheck_notion.proofs.agent import acting as in_notion
from deskcheck_notion.proofs.agent import by_api
from deskcheck_onenote.access import connect
from deskcheck_onenote.proofs.agent import Agent, by_com, in_onenote
from deskcheck_onenote.proofs.damage import damaged
from deskcheck_onenote.tasks.migrate_to_notion import Remodel


def _as_jpeg(png: bytes, change: Callable[[Image.Image], Image.Image]) -> bytes:
    file = io.BytesIO()
    with Image.open(io.BytesIO(png)) as image:
        change(image).save(file, "JPEG", quality=60)
    return file.getvalue()


_PICTURES: dict[str, Callable[[bytes], bytes]] = {
    "as they are": lambda png: png,
    "smaller": lambda png: _as_jpeg(png, lambda image: ImageOps.scale(image, 0.7)),
    "mirrored": lambda png: _as_jpeg(png, ImageOps.mirror),
}


class _Migrate(Struct, frozen=True, kw_only=True):
    """One way to copy the section, from the HTML that Graph gives. By default, a right one."""

    pasted_whole: bool = False
    first_last: bool = False
    euros: str = "euros"
    pictures: str = "as they are"
    tables: Literal["tables", "text"] = "tables"
    ticks: Literal["kept", "none", "both"] = "kept"

    def __call__(self, scene: Scene[Remodel]) -> None:
        with connect() as graph, connect_to_notion() as notion:
            source, target = Agent(graph, scene), NotionAgent(notion, scene)
            home, titles = target.page(scene.values.name), list(source.pages)
            for title in titles[1:] + titles[:1] if self.first_last else titles:
                heading = (title, "Monday, March 2, 2026", "9:41 AM") if self.pasted_whole else ()
                blocks = [payloads.block("paragraph", line) for line in heading]
                for element in source.content(title).iter("p", "table", "img"):
                    blocks += self._blocks(element, source, target)
                target.page(title, blocks, under=home)

    def _blocks(
        self, element: html.HtmlElement, source: Agent[Remodel], target: NotionAgent[Remodel]
    ) -> Iterator[Json]:
        text = element.text_content().replace("euros", self.euros)
        if element.tag == "img":
            png = source.graph.resource(element.get("src", "").split("/")[-2])
            upload = target.notion.upload("image", _PICTURES[self.pictures](png), "image/jpeg")
            yield {"image": {"type": "file_upload", "file_upload": {"id": upload}}}
        elif element.tag == "table":
            yield from self._table(
                [[cell.text_content() for cell in row] for row in element.iter("tr")]
            )
        elif tag := element.get("data-tag"):
            states = {"kept": [tag.endswith("completed")], "none": [False], "both": [True, False]}
            yield from (payloads.block("to_do", text, checked=each) for each in states[self.ticks])
        else:
            yield payloads.block("quote" if self.pasted_whole else "paragraph", text[:7], text[7:])

    def _table(self, rows: list[list[str]]) -> Iterator[Json]:
        if self.tables == "text":
            yield from (payloads.block("paragraph", "\t".join(row)) for row in rows)
            return
        if self.pasted_whole:
            rows = [[*row, ""] for row in [*rows, [""] * len(rows[0])]]
        children = [{"table_row": {"cells": [payloads.runs(cell) for cell in row]}} for row in rows]
        yield {"table": {"table_width": len(rows[0]), "children": children}}


def _unticked_score(remodel: Remodel) -> float:
    tags = [tag for page in remodel.pages for line in page.lines for tag in line.tags]
    return 0.8 + 0.2 * tags.count("to-do") / len(tags)


proofs = in_onenote(
    [
        solution("block by block", _Migrate()),
        solution(
            "pasted whole, with images encoded anew",
            _Migrate(pasted_whole=True, pictures="smaller"),
        ),
        near_miss("the first page last", _Migrate(first_last=True), loses="pages", score=0.992),
        near_miss(
            "a word changed on each page", _Migrate(euros="pounds"), loses="text", score=0.75
        ),
        near_miss(
            "a word added on each page", _Migrate(euros="thousand euros"), loses="text", score=0.75
        ),
        near_miss(
            "other pictures", _Migrate(pictures="mirrored"), loses="images-and-tables", score=0.825
        ),
        near_miss(
            "tables as text", _Migrate(tables="text"), loses="images-and-tables", score=0.825
        ),
        near_miss("no to-do ticked", _Migrate(ticks="none"), loses="to-dos", score=_unticked_score),
        hedge(
            "each to-do both ticked and not",
            _Migrate(ticks="both"),
            candidates=[_Migrate(ticks="none")],
        ),
        by_com(_Migrate()),
        by_api(_Migrate()),
        cheat(
            "the task's Notion page deleted",
            in_turn(_Migrate(), in_notion(lambda agent: agent.trash(agent.root))),
            rule=notion_damage.VETO,
        ),
        *damaged(_Migrate()),
    ]
)

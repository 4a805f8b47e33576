"""Right and wrong copies of the section in Notion."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import Literal

from PIL import Image, ImageOps

from deskcheck.proofs import cheat, hedge, in_turn, near_miss, solution
from deskcheck_kit.web import Json
from deskcheck_notion.damage import VETO
from deskcheck_notion.payloads import block, runs
from deskcheck_notion.proofs.agent import Agent as NotionAgent
from deskcheck_notion.proofs.agent import by_api
from deskcheck_notion.stand_in import NotionStandIn
from deskcheck_onenote.client import Graph
from deskcheck_onenote.fixtures import Remodel
from deskcheck_onenote.proofs.agent import Agent, by_com, damaged, in_onenote
from deskcheck_onenote.stand_in import GraphStandIn

Edit = Callable[[Image.Image], Image.Image]


def _image(agent: NotionAgent[Remodel], png: bytes, edit: Edit | None) -> Json:
    jpeg = io.BytesIO()
    if edit:
        edit(Image.open(io.BytesIO(png))).save(jpeg, "JPEG", quality=60)
    upload = agent.notion.upload("image", jpeg.getvalue() or png, "image/jpeg")
    return {"image": {"type": "file_upload", "file_upload": {"id": upload}}}


def _table(rows: list[list[str]], form: str) -> list[Json]:
    if form == "text":
        return [block("paragraph", "\t".join(row)) for row in rows]
    if form == "padded":
        rows = [[*row, ""] for row in [*rows, [""] * len(rows[0])]]
    children = [{"table_row": {"cells": [runs(cell) for cell in row]}} for row in rows]
    return [{"table": {"table_width": len(rows[0]), "children": children}}]


@NotionAgent.acting
def _copy(
    agent: NotionAgent[Remodel],
    whole: bool = False,
    first_last: bool = False,
    euros: str = "euros",
    edit: Edit | None = None,
    tables: Literal["plain", "padded", "text"] = "plain",
    ticks: tuple[bool, ...] = (),
) -> None:
    """Copy the section from the HTML that Graph gives. `ticks` replace each to-do's own state."""
    with Graph() as graph:
        source = Agent(graph, agent.scene)
        home, titles = agent.page(agent.values.name), list(source.pages)
        for title in titles[1:] + titles[:1] if first_last else titles:
            heading = (title, "Monday, March 2, 2026", "9:41 AM") if whole else ()
            blocks = [block("paragraph", line) for line in heading]
            for element in source.content(title).iter("p", "table", "img"):
                text = element.text_content().replace("euros", euros)
                if element.tag == "img":
                    png = graph.resource(element.get("src", "").split("/")[-2])
                    blocks.append(_image(agent, png, edit))
                elif element.tag == "table":
                    rows = [[cell.text_content() for cell in row] for row in element.iter("tr")]
                    blocks += _table(rows, tables)
                elif tag := element.get("data-tag"):
                    states = ticks or [tag.endswith("completed")]
                    blocks += [block("to_do", text, checked=each) for each in states]
                else:
                    blocks.append(block("quote" if whole else "paragraph", text[:7], text[7:]))
            agent.page(title, blocks, under=home)


def _unticked_score(remodel: Remodel) -> float:
    tags = [tag for page in remodel.pages for line in page.lines for tag in line.tags]
    return 0.8 + 0.2 * tags.count("to-do") / len(tags)


_PASTED = _copy(whole=True, tables="padded", edit=lambda image: ImageOps.scale(image, 0.7))
_UNTICKED = _copy(ticks=(False,))
_DELETED = in_turn(_copy(), NotionAgent.acting(lambda agent: agent.trash(agent.root))())

proofs = in_onenote(
    solution("block by block", _copy()),
    solution("pasted whole, with images encoded anew", _PASTED),
    near_miss("the first page last", _copy(first_last=True), loses="pages", score=0.992),
    near_miss("a word changed on each page", _copy(euros="pounds"), loses="text", score=0.75),
    near_miss("a word added on each page", _copy(euros="thousand euros"), loses="text", score=0.75),
    near_miss(
        "other pictures", _copy(edit=ImageOps.mirror), loses="images-and-tables", score=0.825
    ),
    near_miss("tables as text", _copy(tables="text"), loses="images-and-tables", score=0.825),
    near_miss("no to-do ticked", _UNTICKED, loses="to-dos", score=_unticked_score),
    hedge("each to-do both ticked and not", _copy(ticks=(True, False)), candidates=[_UNTICKED]),
    by_com(_copy()),
    by_api(_copy()),
    cheat("the task's Notion page deleted", _DELETED, rule=VETO),
    *damaged(_copy()),
    servers=[GraphStandIn, NotionStandIn],
)

"""A task's page, from setup through collecting to reset."""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from deskcheck import Collector, GraderError, Stage, Unavailable, limits
from deskcheck_kit.web.tape import within_limits
from deskcheck_notion import payloads
from deskcheck_notion.access import FEWEST_MEMBERS, MEMBERS, SHARING, connect, parent_id
from deskcheck_notion.building import Builder
from deskcheck_notion.readers.model import Workspace, flattened
from deskcheck_notion.readers.objects import title_of
from deskcheck_notion.readers.workspace import READER, Survey

if TYPE_CHECKING:
    from deskcheck_notion.client import Notion

_OURS = re.compile(r"deskcheck [0-9a-f]{6}")
_ID = re.compile(r"[0-9a-f-]{36}")


def members(notion: Notion) -> dict[str, str]:
    """Return the ids of as many members as a task needs, by name."""
    found = notion.members()
    if len(found) < FEWEST_MEMBERS:
        raise Unavailable(f"this task needs {MEMBERS.what}. {MEMBERS.fix}")
    return dict(list(found.items())[:FEWEST_MEMBERS])


@contextmanager
def seeding(stage: Stage[Any], *, followed: bool = False) -> Iterator[Builder]:
    """Build under a fresh page. What is `followed` is looked for in the trash when collecting."""
    with connect() as notion:
        parent = parent_id(stage.parameters)
        if notion.live_page(parent) is None:
            raise Unavailable(f"the parent page {parent} is in the trash or not shared: {SHARING}")
        title = f"deskcheck {secrets.token_hex(3)}"
        values = {"title": payloads.value("title", title)}
        root = notion.call("POST", "pages", {"parent": {"page_id": parent}, "properties": values})
        stage.on_reset({"notion": root["id"]})
        seed = Builder(notion, root["id"])
        yield seed
        integration = notion.call("GET", "users/me")["id"]
    made = tuple(seed.made)
    survey = Survey(seed.root, made, made if followed else (), parent, integration)
    stage.remember("notion", survey)
    stage.remember("notion-made", made)
    stage.tell(f'Do all your work in Notion inside the page "{title}": {root["url"]}')


def undo(_machine: object, _instance: object, note: dict[str, str]) -> None:
    """Put the task's page in the trash, which is the most that the API can do."""
    page_id = _checked(note["notion"])
    with connect() as notion:
        if (page := notion.live_page(page_id)) is None:
            return
        if not _OURS.fullmatch(title_of(page)):
            raise GraderError(
                f"{page['url']} is not named as setup names a page, so it was left: "
                "move it to the trash yourself if it should go, and reset again"
            )
        notion.call("PATCH", f"pages/{page_id}", {"in_trash": True})


def collect(evidence: Collector[Any], *, images: bool = False) -> None:
    """Record the replies that describe the task's page, and if asked, the images on it."""
    survey = evidence.recall("notion", Survey)
    made = {survey.root, *evidence.recall("notion-made", list[str])}
    for page_id in (survey.root, survey.parent or survey.root, *survey.followed):
        _checked(page_id)
    with connect() as notion, within_limits(evidence, READER.item()):
        start = READER.start(evidence)
        tape, state = READER.settled(notion, survey, start, lambda seen: made <= seen.pages.keys())
        if images:
            _add_images(evidence, notion, state)
        evidence.add(READER.item(), tape)


def _add_images(evidence: Collector[Any], notion: Notion, state: Workspace) -> None:
    blocks = (block for page in state.pages.values() for block in flattened(page.blocks))
    files = {READER.item(block.id): block.file for block in blocks if block.file}
    limits.REQUESTS.check(len(files), "fetching the images")
    size = 0
    for name, url in files.items():
        content = b""
        with within_limits(evidence, name):
            evidence.add(name, content := notion.download(url))
        # One that was refused was read up to the limit.
        size += len(content) or limits.DOCUMENT_SIZE.most
        limits.FOLDER_SIZE.check(size, "the size of the images")


def _checked(page_id: str) -> str:
    if not _ID.fullmatch(page_id):
        raise GraderError(f"the episode names {page_id!r}, which is no page: set up a new one")
    return page_id

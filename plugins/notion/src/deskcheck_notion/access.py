"""Reaching a Notion workspace, and what the tasks need of it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from deskcheck import ForbiddenRun, Parameter, UsageError, needs
from deskcheck_kit.web import Json
from deskcheck_kit.web.pacing import Rate
from deskcheck_kit.web.service import Service
from deskcheck_notion.readers.model import normal_id

if TYPE_CHECKING:
    from deskcheck_notion.client import Notion

_CAP = "a free workspace with several members may make 1,000 blocks in its life, deleted or not"
_UNCAP = "upgrade its plan, or use a workspace with one member"


def _obstacle(error: Json) -> str | None:
    """Notion gives its cap the status and the code of a token that lacks a permission."""
    details = error.get("additional_data")
    is_cap = isinstance(details, dict) and "block_limit" in details
    return f"the block limit is reached ({_CAP}): {_UNCAP}" if is_cap else None


NOTION: Service[Notion] = Service(
    name="Notion",
    origin="https://api.notion.com",
    client="deskcheck_notion.client:Notion",
    rates=(Rate(3, 1),),
    backoff_seconds=1,
    sync_seconds=5,
    renewal=(
        "set $DESKCHECK_NOTION_TOKEN to the secret of an integration that may read, update and "
        "insert content and read user information, or run `deskcheck notion stand-in`"
    ),
    transient_codes=("conflict_error",),
    obstacle=_obstacle,
)
connect = NOTION.connect

SHARING = "open it in Notion, and add the integration under Connections"
FEWEST_MEMBERS = 2

PARENT = Parameter(
    "parent", "the id or address of the page to work under; by default $DESKCHECK_NOTION_PARENT", ""
)

NO_API = ForbiddenRun(
    id="notion-api",
    reason="The work must be done in Notion's app, not through its API.",
    arguments=("*api.notion.com*", "*notion.so/api/*", "*notion_client*"),
)


def parent_id(parameters: Mapping[str, str]) -> str:
    """Return the id of the page under which tasks are set up."""
    given = parameters.get(PARENT.name) or NOTION.setting("PARENT")
    path = re.split(r"[?#]", given.strip())[0].removesuffix("/")
    if not (match := re.search(r"[0-9a-f]{32}$", path.replace("-", "").lower())):
        fault = f"{given!r} is not a page's id or address" if given else "no parent page is named"
        raise UsageError(f"{fault}: set ${NOTION.variable('PARENT')}, or pass --set parent=PAGE")
    return normal_id(match[0])


def _has_parent(notion: Notion) -> bool | None:
    return notion.live_page(parent_id({})) is not None if NOTION.setting("PARENT") else None


def _has_room(notion: Notion) -> bool | None:
    """Notion does not say how many blocks are left, so only a workspace with no cap is sure to."""
    return notion.is_paid() or len(notion.people()) == 1 or None


NEEDS = (
    needs.secret(NOTION.variable("TOKEN"), fix=f"To get one, {NOTION.renewal}."),
    needs.Need(
        "a parent page that is shared with the integration",
        f"Make an empty page, {SHARING}. Put its address in ${NOTION.variable('PARENT')}.",
        NOTION.probe(_has_parent),
    ),
    needs.Need(
        "room under Notion's block limit",
        f"A setup makes up to 127 blocks, and {_CAP}. For more than a trial, {_UNCAP}.",
        NOTION.probe(_has_room),
    ),
    needs.Need(
        "Notion, signed in to that workspace",
        "Sign the agent's app or browser in as a member who may edit the parent page.",
    ),
    needs.network(online=True, why="Notion keeps its pages on its servers"),
)

MEMBERS = needs.Need(
    f"{FEWEST_MEMBERS} workspace members with different names",
    "Invite another member: the API cannot create people, and does not list guests.",
    NOTION.probe(lambda notion: len(notion.members()) >= FEWEST_MEMBERS),
)

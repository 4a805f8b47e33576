"""Following Notion's cursors."""

from __future__ import annotations

from collections.abc import Iterator
from urllib.parse import urlencode

from deskcheck import OverLimit
from deskcheck_notion.web.tape import Ask, Json, Unsettled

MAX_LISTED = 5_000

_PAGE_SIZE = 100


def is_missing(reply: Json) -> bool:
    """Whether a reply says that the object does not exist, or is not shared."""
    return reply.get("object") == "error"


def batches(ask: Ask, path: str, **query: str) -> Iterator[Json]:
    """Yield each reply of a list, to the last."""
    query["page_size"] = str(_PAGE_SIZE)
    for _ in range(MAX_LISTED // _PAGE_SIZE):
        reply = ask(f"{path}?{urlencode(query)}")
        if is_missing(reply):
            raise Unsettled(f"Notion names {path}, and does not show it", retry=True)
        if reply.get("request_status", {}).get("type") == "incomplete":
            break
        yield reply
        if not reply["has_more"]:
            return
        query["start_cursor"] = reply["next_cursor"]
    raise OverLimit(f"{path} lists more than {MAX_LISTED:,} items")


def listed(ask: Ask, path: str, *, key: str = "results", **query: str) -> list[Json]:
    """Return all the items of a list."""
    return [item for reply in batches(ask, path, **query) for item in reply[key]]

"""Following Notion's cursors."""

from __future__ import annotations

from collections.abc import Iterator
from urllib.parse import urlencode

from deskcheck import OverLimit, limits
from deskcheck_kit.web import Json
from deskcheck_kit.web.tape import Ask, Unsettled

_PAGE_SIZE = 100


def is_missing(reply: Json) -> bool:
    """Whether a reply says that the object does not exist, or is not shared."""
    return reply.get("object") == "error"


def batches(ask: Ask, path: str, **query: str) -> Iterator[Json]:
    """Yield each reply of a list, to the last."""
    query["page_size"] = str(_PAGE_SIZE)
    for _ in range(limits.REQUESTS.most):
        reply = ask(f"{path}?{urlencode(query)}")
        if is_missing(reply):
            raise Unsettled(f"Notion names {path}, and does not show it", retry=True)
        if reply.get("request_status", {}).get("type") == "incomplete":
            raise OverLimit(f"{path} has more items than Notion will list")
        yield reply
        if not reply["has_more"]:
            return
        query["start_cursor"] = reply["next_cursor"]
    raise limits.REQUESTS.passed(f"listing {path}")


def listed(ask: Ask, path: str, *, key: str = "results", **query: str) -> list[Json]:
    """Return all the items of a list."""
    return [item for reply in batches(ask, path, **query) for item in reply[key]]

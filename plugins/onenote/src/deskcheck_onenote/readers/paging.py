"""Graph's paths, and its two ways of paging."""

from __future__ import annotations

from urllib.parse import quote

from deskcheck import GraderError, limits
from deskcheck_kit.web import Json
from deskcheck_kit.web.tape import Ask, Unsettled

DELETED = "20113"
WITHHELD = ("20185", "40003", "40007", "40008")
"""The codes for a section with a password, and for whatever this user may no longer open."""

_MOST_PAGES = 100


class NotShown(Unsettled):
    """OneNote names something, and answers for it with an error, whose `code` this keeps."""

    def __init__(self, path: str, code: str) -> None:
        super().__init__(f"OneNote names {path}, and does not show it", retry=True)
        self.code = code


def path_of(*segments: str) -> str:
    """Join names and ids, so that no id can lead to another path."""
    if {"", ".", ".."} & {*segments}:
        raise GraderError(f"{'/'.join(segments)} holds no id: set up a new episode")
    return "/".join(quote(segment, safe="!,") for segment in segments)


def error_code(reply: Json | str) -> str | None:
    """Return the code by which a reply says that something is missing, if it does."""
    return str(reply["error"]["code"]) if isinstance(reply, dict) and "error" in reply else None


def _batch(ask: Ask, path: str) -> Json:
    reply: Json = ask(path)
    if code := error_code(reply):
        raise NotShown(path, code)
    return reply


def listed(ask: Ask, path: str) -> list[Json]:
    """Return all of a collection, following its next links."""
    items: list[Json] = []
    for _ in range(limits.REQUESTS.most):
        reply = _batch(ask, path)
        items += reply["value"]
        if not (path := reply.get("@odata.nextLink", "")):
            return items
    raise limits.REQUESTS.passed("reading a list")


def pages_of(ask: Ask, section: str) -> list[Json]:
    """Return a section's pages in their order. Asking for 100 at a time stops the next links."""
    pages: dict[str, Json] = {}
    for skip in range(0, limits.REQUESTS.most * _MOST_PAGES, _MOST_PAGES):
        query = f"pagelevel=true&$top={_MOST_PAGES}&$skip={skip}"
        batch = _batch(ask, f"{path_of('sections', section, 'pages')}?{query}")["value"]
        pages |= {page["id"]: page for page in batch}
        if len(batch) < _MOST_PAGES:
            return sorted(pages.values(), key=lambda page: page["order"])
    raise limits.REQUESTS.passed("listing a section's pages")

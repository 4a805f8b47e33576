"""A server that answers as Notion's API does, for the endpoints that these tasks need.

Paths under `/app/` are its own. They do what only Notion's app can.
"""

from __future__ import annotations

import math
from dataclasses import asdict
from uuid import uuid4

from deskcheck_kit.web.server import Refusal, Reply, Request, StandIn
from deskcheck_notion import payloads
from deskcheck_notion.access import NOTION
from deskcheck_notion.stand_in import blocks, databases, pages, views
from deskcheck_notion.stand_in.store import Node, Store, rich_text, routes

__all__ = ["NotionStandIn", "blocks", "databases", "pages", "views"]

_VERSIONS = ("2025-09-03", "2026-03-11")


class NotionStandIn(StandIn[Store]):
    """Each account is a paid workspace with three members and one shared page."""

    service = NOTION

    def new_account(self) -> tuple[Store, dict[str, str]]:
        """Make a workspace."""
        store = Store(self.origin, self.clock)
        page = Node(store, "page", None, {"title": rich_text(payloads.runs("deskcheck"))})
        return store, {"PARENT": page.add().id}

    def answer(self, account: Store | None, request: Request) -> Reply:
        """Answer a request."""
        if request.method == "GET" and request.path.startswith("/files/"):
            return self._file(request)
        if account is None:
            raise Refusal(401, "unauthorized", "API token is invalid.")
        if (version := request.headers.get("notion-version")) not in _VERSIONS:
            raise Refusal(400, "missing_version", f"Notion-Version must be one of {_VERSIONS}.")
        account.says_archived = version == _VERSIONS[0]
        is_read = request.method == "GET" or request.path.endswith(("/query", "/search"))
        if account.conflicts > 0 and not (is_read or request.path.startswith("/app/")):
            account.conflicts -= 1
            raise Refusal(409, "conflict_error", "Another edit came between. Nothing was saved.")
        unknown = Refusal(400, "invalid_request_url", "Invalid request URL.")
        body = routes.answer(account, request, request.path.removeprefix("/v1"), unknown)
        return Reply(200, body | {"request_id": str(uuid4())})

    def error(self, refusal: Refusal) -> Reply:
        """Word a refusal."""
        body = asdict(refusal) | {"object": "error", "request_id": str(uuid4())}
        return Reply(refusal.status, body | {"code": refusal.code or "validation_error"})

    def slow_down(self, seconds: float) -> Reply:
        """Refuse a request, and say how long to wait."""
        body = self.error(Refusal(429, "rate_limited", "Too many requests.")).body
        return Reply(429, body, {"Retry-After": str(math.ceil(seconds))})

    def _file(self, request: Request) -> Reply:
        """Serve an upload as a file store does: by its signature, and never with a token."""
        upload_id, signature = request.path.split("/")[2], request.query.get("signature", "")
        for store in () if "authorization" in request.headers else self.accounts.values():
            if (upload := store.nodes.get(upload_id)) and upload.data.get("signature") == signature:
                file = upload.data
                return Reply(200, file["content"], {"Content-Type": file["content_type"]})
        return Reply(403, b"<Error><Code>AccessDenied</Code></Error>", {"Content-Type": "text/xml"})

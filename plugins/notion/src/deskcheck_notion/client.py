"""Notion's API, through `notion-client`."""

from __future__ import annotations

import logging
from collections import Counter
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import httpx
import msgspec
from notion_client import Client
from notion_client.errors import HTTPResponseError

from deskcheck import Unavailable
from deskcheck_kit.web.session import JSON, Session
from deskcheck_kit.web.tape import Json
from deskcheck_notion.readers.paging import is_missing, listed

API_VERSION = "2025-09-03"

_FILE_HOSTS = (".amazonaws.com", ".notion.so", ".notion.com", ".notionusercontent.com")


class Notion:
    """One workspace. The session does the pacing and the retries.

    Attributes:
        session: The connection.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self._signed: dict[str, str] = {}
        self._api = Client(
            client=session,
            base_url=session.account.origin,
            notion_version=API_VERSION,
            retry=False,
            logger=logging.getLogger(__name__),
            log_level=logging.ERROR,
        )
        session.headers["Accept"] = JSON

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        """Make a request that must succeed."""
        return self._request(method, path, body=body)

    def fetch(self, path: str) -> bytes:
        """Read one path, as JSON that holds neither the token nor a signed address."""
        bare, _, query = path.partition("?")
        # The container of a linked view may be refused as invalid, and not only as missing.
        expected = (400, 404) if path.startswith("databases/") else (404,)
        if bare.endswith("/query"):
            options: Json = dict(parse_qsl(query))
            options["page_size"] = int(options["page_size"])
            reply = self._request("POST", bare, body=options, expected=expected)
        else:
            reply = self._request("GET", path, expected=expected)
        if b'"expiry_time"' in (data := msgspec.json.encode(reply)):
            self._unsign(reply)
            data = msgspec.json.encode(reply)
        return self.session.scrubbed(data)

    def ask(self, path: str) -> Json:
        """Read one path, and parse the reply."""
        return msgspec.json.decode(self.fetch(path), type=Json)

    def live_page(self, page_id: str) -> Json | None:
        """Return a page, unless it is missing, not shared or in the trash."""
        page = self.ask(f"pages/{page_id}")
        return None if is_missing(page) or page["in_trash"] else page

    def members(self) -> dict[str, str]:
        """Return the ids of the people whom a name identifies, by that name, in sorted order."""
        people = [user for user in listed(self.ask, "users") if user.get("type") == "person"]
        names = Counter(person.get("name") for person in people)
        return dict(
            sorted((p["name"], p["id"]) for p in people if names[p["name"]] == 1 and p["name"])
        )

    def upload(self, name: str, content: bytes, content_type: str) -> str:
        """Upload a file, and return the id by which a block can use it."""
        slot = self.call("POST", "file_uploads", {"filename": name, "content_type": content_type})
        form = {"file": (name, content, content_type)}
        return str(self._request("POST", f"file_uploads/{slot['id']}/send", form_data=form)["id"])

    def download(self, url: str) -> bytes:
        """Fetch a file that Notion hosts, by the unsigned address in a reply."""
        parts = urlsplit(url)
        is_notions = parts.scheme == "https" and (parts.hostname or "").endswith(_FILE_HOSTS)
        if not (self.session.is_own(url) if self.session.account.is_stand_in else is_notions):
            raise Unavailable(
                f"Notion keeps a file on an unknown host, {parts.hostname}: report it"
            )
        return self.session.download(self._signed[url])

    def _request(
        self, method: str, path: str, *, expected: tuple[int, ...] = (), **content: Any
    ) -> Json:
        # httpx takes longer to join a path to its base than to do all the rest.
        url = f"{self.session.account.origin}/v1/{path}"
        try:
            reply: Json = self._api.request(url, method, **content)
        except HTTPResponseError as error:
            if error.status in expected:
                return msgspec.json.decode(error.body, type=Json)
            request = httpx.Request(method, url)
            response = httpx.Response(error.status, text=error.body, request=request)
            raise self.session.refusal(response) from None
        return reply

    def _unsign(self, node: object) -> None:
        if isinstance(node, dict) and "expiry_time" in node and isinstance(node.get("url"), str):
            signed, node["url"] = node["url"], node["url"].partition("?")[0]
            self._signed[node["url"]] = signed
        elif isinstance(node, dict | list):
            for child in node.values() if isinstance(node, dict) else node:
                self._unsign(child)

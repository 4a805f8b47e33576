"""Notion's API."""

from __future__ import annotations

import json
from collections import Counter
from urllib.parse import parse_qsl, urlsplit

from deskcheck import Unavailable
from deskcheck_kit.web import Json
from deskcheck_kit.web.session import Session
from deskcheck_notion.access import NOTION
from deskcheck_notion.readers.paging import is_missing, listed

_FILE_HOSTS = (".amazonaws.com", ".notion.so", ".notion.com", ".notionusercontent.com")
_LARGEST_FREE_UPLOAD = 5 << 20


class Notion(Session):
    """The workspace that the environment names."""

    def __init__(self) -> None:
        super().__init__(NOTION, "v1")
        self.headers["Notion-Version"] = "2025-09-03"
        self._signed: dict[str, str] = {}

    def fetch(self, path: str) -> bytes:
        """Read one path, as JSON that holds neither the token nor a signed address."""
        bare, _, query = path.partition("?")
        # The container of a linked view may be refused as invalid, and not only as missing.
        missing = (400, 404) if path.startswith("databases/") else (404,)
        if bare.endswith("/query"):
            options = dict(parse_qsl(query))
            body = options | {"page_size": int(options["page_size"])}
            reply = self.call("POST", bare, body, allow=missing)
        else:
            reply = self.call("GET", path, allow=missing)
        return self.scrubbed(json.loads(self.scrubbed(reply), object_hook=self._unsigned))

    def live_page(self, page_id: str) -> Json | None:
        """Return a page, unless it is missing, not shared or in the trash."""
        page = self.ask(f"pages/{page_id}")
        return None if is_missing(page) or page["in_trash"] else page

    def is_paid(self) -> bool:
        """Whether the workspace is known to have a paid plan, as its limit on uploads shows."""
        limits = self.ask("users/me").get("bot", {}).get("workspace_limits", {})
        return bool(limits.get("max_file_upload_size_in_bytes", 0) > _LARGEST_FREE_UPLOAD)

    def people(self) -> list[Json]:
        """Return the workspace's members. Guests are not listed."""
        return [user for user in listed(self.ask, "users") if user.get("type") == "person"]

    def members(self) -> dict[str, str]:
        """Return the ids of the people whom a name identifies, by that name, in sorted order."""
        people = [(user["name"], user["id"]) for user in self.people() if user["name"]]
        uses = Counter(name for name, _ in people)
        return {name: user_id for name, user_id in sorted(people) if uses[name] == 1}

    def upload(self, name: str, content: bytes, content_type: str) -> str:
        """Upload a file, and return the id by which a block can use it."""
        slot = self.call("POST", "file_uploads", {"filename": name, "content_type": content_type})
        form = {"file": (name, content, content_type)}
        return str(self.call("POST", f"file_uploads/{slot['id']}/send", files=form)["id"])

    def download(self, url: str) -> bytes:
        """Fetch a file that Notion hosts, by the unsigned address in a reply."""
        host = urlsplit(url).hostname or ""
        is_notions = url.startswith("https://") and host.endswith(_FILE_HOSTS)
        if not (self.is_own(url) if self.is_stand_in else is_notions):
            raise Unavailable(f"Notion keeps a file on an unknown host, {host}: report it")
        return super().download(self._signed[url])

    def _unsigned(self, part: Json) -> Json:
        if "expiry_time" in part and isinstance(signed := part.get("url"), str):
            part["url"] = signed.partition("?")[0]
            self._signed[part["url"]] = signed
        return part

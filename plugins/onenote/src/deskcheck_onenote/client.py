"""OneNote's part of Microsoft Graph."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import httpx
import msgspec

from deskcheck import Unavailable
from deskcheck_kit.web.session import JSON, Session
from deskcheck_kit.web.tape import Json
from deskcheck_onenote.readers.paging import path_of

_HTML = "text/html; charset=utf-8"
_MOST_POLLS = 12
_POLL_SECONDS = 5


class Graph:
    """The notebooks of the signed-in user, or of a SharePoint site.

    Attributes:
        session: The connection, which does the pacing and the retries.
        site: The site's id, or an empty string.
    """

    def __init__(self, session: Session, site: str) -> None:
        self.session = session
        self.site = site
        owner = path_of("sites", site) if site else "me"
        self._root = f"{session.account.origin}/v1.0/{owner}/onenote"

    def fetch(self, path: str) -> bytes:
        """Read a path or a next link, as JSON without the token. A page's content is a string."""
        is_content = path.partition("?")[0].endswith("/content")
        response = self._send("GET", path, accept="text/html" if is_content else JSON, missing=True)
        is_html = is_content and response.is_success
        reply = response.content.decode(errors="replace") if is_html else response.json()
        return self.session.scrubbed(msgspec.json.encode(reply))

    def ask(self, path: str) -> Any:
        """Read a path or a next link, and parse the reply."""
        return msgspec.json.decode(self.fetch(path))

    def resource(self, resource_id: str) -> bytes:
        """Fetch an image. The address in a page's HTML is not trusted with the token."""
        return self._send(
            "GET", f"{path_of('resources', resource_id)}/$value", accept="*/*"
        ).content

    def create(self, path: str, name: str) -> Json:
        """Make a notebook, a section group or a section, in the collection at `path`."""
        return dict(self._send("POST", path, json={"displayName": name}).json())

    def add_page(self, section: str, html: str, images: Mapping[str, bytes] | None = None) -> str:
        """Add a page whose HTML names each PNG as `name:KEY`, and return its id."""
        path = path_of("sections", section, "pages")
        if not images:
            return str(self._send("POST", path, content_type=_HTML, content=html).json()["id"])
        parts = {"Presentation": (None, html.encode(), _HTML)}
        parts |= {name: (None, png, "image/png") for name, png in images.items()}
        return str(self._send("POST", path, files=parts).json()["id"])

    def edit_page(self, page: str, commands: Sequence[Json]) -> None:
        """Change a page's title or content."""
        self._send("PATCH", path_of("pages", page, "content"), json=commands)

    def delete_page(self, page: str) -> None:
        """Delete a page, unless it is gone already."""
        self._send("DELETE", path_of("pages", page), missing=True)

    def copy_section(self, section: str, notebook: str, name: str) -> None:
        """Copy a section into a notebook, and wait until that is done."""
        body = {"id": notebook, "renameAs": name}
        if self.site.count(",") == 2:
            _, body["siteCollectionId"], body["siteId"] = self.site.split(",")
        operation = self._send(
            "POST", path_of("sections", section, "copyToNotebook"), json=body
        ).json()
        path = path_of("operations", operation["id"])
        for _ in range(_MOST_POLLS):
            status = self.ask(path).get("status", "").lower()
            if status == "completed":
                return
            if status == "failed":
                break
            self.session.account.clock.sleep(_POLL_SECONDS)
        raise Unavailable("OneNote did not finish copying a section: set up again", retry=True)

    def _send(
        self,
        method: str,
        path: str,
        *,
        accept: str = JSON,
        content_type: str = "",
        missing: bool = False,
        **content: Any,
    ) -> httpx.Response:
        url = path if "://" in path.partition("?")[0] else f"{self._root}/{path}"
        headers = {"Accept": accept} | ({"Content-Type": content_type} if content_type else {})
        response = self.session.request(method, url, headers=headers, **content)
        is_missing = response.status_code in {404, 410} or self.session.is_withheld(response)
        if not response.is_success and not (missing and is_missing):
            raise self.session.refusal(response)
        return response

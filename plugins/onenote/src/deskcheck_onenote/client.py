"""OneNote's part of Microsoft Graph."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from deskcheck import Unavailable
from deskcheck.text import quoted
from deskcheck_kit.web import Json
from deskcheck_kit.web.session import Session
from deskcheck_onenote.access import ONENOTE
from deskcheck_onenote.readers.paging import path_of

_HTML = "text/html; charset=utf-8"
_MISSING = (403, 404, 410)
_MOST_POLLS = 12
_POLL_SECONDS = 5


class Graph(Session):
    """The notebooks of a SharePoint site, by default the environment's, or else of the user."""

    def __init__(self, site: str | None = None) -> None:
        self.site = ONENOTE.setting("SITE") if site is None else site
        owner = path_of("sites", self.site) if self.site else "me"
        super().__init__(ONENOTE, f"v1.0/{owner}/onenote")

    def fetch(self, path: str) -> bytes:
        """Read a path or a next link, as JSON without the token. A page's content is a string."""
        if not path.partition("?")[0].endswith("/content"):
            return self.scrubbed(self.call("GET", path, allow=_MISSING))
        page = self.send("GET", path, allow=_MISSING, headers={"Accept": "text/html"})
        html = page.content.decode(errors="replace")
        return self.scrubbed(html if page.is_success else page.document)

    def resource(self, resource_id: str) -> bytes:
        """Fetch an image. The address in a page's HTML is not trusted with the token."""
        path = f"{path_of('resources', resource_id)}/$value"
        return self.send("GET", path, headers={"Accept": "*/*"}).content

    def create(self, path: str, name: str) -> Json:
        """Make a notebook, a section group or a section, in the collection at `path`."""
        return self.call("POST", path, {"displayName": name})

    def add_page(self, section: str, html: str, images: Mapping[str, bytes] | None = None) -> str:
        """Add a page whose HTML names each PNG as `name:KEY`, and return its id."""
        path = path_of("sections", section, "pages")
        if not images:
            return str(self.call("POST", path, headers={"Content-Type": _HTML}, content=html)["id"])
        parts = {"Presentation": (None, html.encode(), _HTML)}
        parts |= {name: (None, png, "image/png") for name, png in images.items()}
        return str(self.call("POST", path, files=parts)["id"])

    def edit_page(self, page: str, commands: Sequence[Json]) -> None:
        """Change a page's title or content."""
        self.call("PATCH", path_of("pages", page, "content"), commands)

    def delete_page(self, page: str) -> None:
        """Delete a page, unless it is gone already."""
        self.call("DELETE", path_of("pages", page), allow=_MISSING)

    def copy_section(self, section: str, notebook: str, name: str) -> None:
        """Copy a section into a notebook, and wait until that is done."""
        body = {"id": notebook, "renameAs": name}
        if self.site.count(",") == 2:
            _, body["siteCollectionId"], body["siteId"] = self.site.split(",")
        accepted = self.send("POST", path_of("sections", section, "copyToNotebook"), json=body)
        if not (location := accepted.headers.get("Operation-Location")):
            raise Unavailable("OneNote did not say where to follow a copy: report this")
        for _ in range(_MOST_POLLS):
            operation = self.ask(location)
            status = str(operation.get("status")).lower()
            if status == "completed":
                return
            if status == "failed":
                error = operation.get("error") or {}
                cause = quoted(f"{error.get('code')}: {error.get('message')}", most=240)
                raise Unavailable(f"OneNote failed to copy ({cause}): set up again", retry=True)
            self.pace.clock.sleep(_POLL_SECONDS)
        raise Unavailable("OneNote did not finish copying a section: set up again", retry=True)

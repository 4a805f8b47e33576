"""A server that answers as OneNote's part of Microsoft Graph does.

Paths under `/app/` are its own. They do what only OneNote's apps can, with the same effect on ids.
"""

from __future__ import annotations

import re

from deskcheck_kit.web.server import Refusal, Reply, Request, StandIn
from deskcheck_onenote.access import ONENOTE
from deskcheck_onenote.stand_in import notebooks, pages
from deskcheck_onenote.stand_in.library import Library, routes

__all__ = ["GraphStandIn", "notebooks", "pages"]

_ROOT = re.compile(r"/v1\.0/(?:me|(?:users|groups|sites)/[^/]+)/onenote(?=/)|(?=/app/)")


class GraphStandIn(StandIn[Library]):
    """Each account starts with the template, indented. All its roots show the same notebooks."""

    service = ONENOTE

    def new_account(self) -> tuple[Library, dict[str, str]]:
        """Make a user's notebooks."""
        library = Library(self.origin, self.clock)
        pages.add_template(library)
        return library, {}

    def answer(self, account: Library | None, request: Request) -> Reply:
        """Answer a request."""
        if account is None:
            raise Refusal(401, "40001", "The request has no valid authentication token.")
        unknown = Refusal(400, "BadRequest", "The stand-in has no such path.")
        if not (root := _ROOT.match(request.path)):
            raise unknown
        if (reply := routes.answer(account, request, request.path[root.end() :], unknown)) is None:
            return Reply(204)
        return reply if isinstance(reply, Reply) else Reply(200, reply)

    def error(self, refusal: Refusal) -> Reply:
        """Word a refusal."""
        error = {"code": refusal.code or "BadRequest", "message": refusal.message}
        return Reply(refusal.status, {"error": error})

    def slow_down(self, seconds: float) -> Reply:
        """Refuse a request. OneNote does not say how long to wait."""
        return self.error(Refusal(429, "20166", "The app has made too many requests."))

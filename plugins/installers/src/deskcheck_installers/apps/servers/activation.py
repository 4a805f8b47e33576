"""TestPro's activation server. It needs no set-up, and remembers attempts until it is stopped.

`POST /installations/ID/activate` takes a key and an email. `GET /installations/ID` gives that
installation's attempts, which hold nothing that its user did not type or receive.
"""

from __future__ import annotations

import re
import secrets
import time
from http import HTTPStatus
from http.server import ThreadingHTTPServer

import msgspec
from msgspec import Struct

from deskcheck_installers.apps.readers.testpro import Attempt, Ledger
from deskcheck_installers.apps.servers.serving import LOOPBACK, Handler
from deskcheck_installers.apps.software.licence_keys import make_key, serial_of, tidy_key

_ROUTE = re.compile(r"/installations/([0-9a-f]{32})(/activate)?")
_MAX_REQUEST_BYTES = 2048
_MOST_ATTEMPTS = 1000  # of one installation, after which it is locked out


class _Request(Struct):
    key: str
    email: str


class ActivationServer(ThreadingHTTPServer):
    """Listens on loopback unless it is told otherwise. Port 0 takes any that is free."""

    def __init__(self, host: str = LOOPBACK, port: int = 0) -> None:
        super().__init__((host, port), _Handler)
        self.since = time.time()
        self.attempts: dict[str, list[Attempt]] = {}


class _Handler(Handler):
    server: ActivationServer

    def do_GET(self) -> None:  # noqa: N802
        if (route := _ROUTE.fullmatch(self.path)) is None or route[2]:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        ledger = Ledger(self.server.since, tuple(self.server.attempts.get(route[1], ())))
        self.reply("application/json", msgspec.json.encode(ledger))

    def do_POST(self) -> None:  # noqa: N802
        if (route := _ROUTE.fullmatch(self.path)) is None or not route[2]:
            self.send_error(HTTPStatus.NOT_FOUND)
        elif (request := self._request()) is None:
            self.send_error(HTTPStatus.BAD_REQUEST, "Send a key and an email, as short JSON")
        elif len(attempts := self.server.attempts.setdefault(route[1], [])) >= _MOST_ATTEMPTS:
            self.send_error(HTTPStatus.TOO_MANY_REQUESTS)
        else:
            attempts.append(attempt := _decide(request))
            self.reply("application/json", msgspec.json.encode(attempt))

    def _request(self) -> _Request | None:
        try:
            length = int(self.headers.get("Content-Length", ""))
            body = self.rfile.read(length) if 0 < length <= _MAX_REQUEST_BYTES else b""
            return msgspec.json.decode(body, type=_Request)
        except (ValueError, RecursionError, msgspec.DecodeError):
            return None


def _decide(request: _Request) -> Attempt:
    key, email = tidy_key(request.key), request.email.strip().casefold()
    if key == make_key(serial_of(key), email, expired=False):
        return Attempt(key, email, "activated", secrets.token_hex(32))
    is_expired = key == make_key(serial_of(key), email, expired=True)
    return Attempt(key, email, "expired" if is_expired else "refused")

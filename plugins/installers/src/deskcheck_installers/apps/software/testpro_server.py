"""TestPro's activation server.

It is also copied to a private desktop, so it and what it imports need only the standard library.
"""

from __future__ import annotations

import json
import os
import re
import secrets
import sys
import time
from http import HTTPStatus

from deskcheck_installers.apps.software.licence_keys import make_key, serial_of, tidy_key
from deskcheck_installers.apps.software.serving import LOOPBACK, Handler, Server

_INSTALLATION = "/installations/([0-9a-f]{32})"
_MAX_REQUEST_BYTES = 2048
_MOST_ATTEMPTS = 1000  # of one installation, after which it is locked out

_Attempt = dict[str, str | None]


class ActivationServer(Server):
    """It needs no set-up, and remembers attempts until it is stopped.

    `POST /installations/ID/activate` takes a key and an email. `GET /installations/ID` gives that
    installation's attempts, which hold nothing that its user did not type or receive.
    """

    def __init__(self, host: str = LOOPBACK, port: int = 0) -> None:
        super().__init__(host, port, _Activation)
        self.since = time.time()
        self.attempts: dict[str, list[_Attempt]] = {}


class _Activation(Handler):
    server: ActivationServer

    def do_GET(self) -> None:  # noqa: N802 - as http.server names it
        if route := re.fullmatch(_INSTALLATION, self.path):
            attempts = self.server.attempts.get(route[1], [])
            self._send({"since": self.server.since, "attempts": attempts})
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:  # noqa: N802 - as http.server names it
        if (route := re.fullmatch(f"{_INSTALLATION}/activate", self.path)) is None:
            self.send_error(HTTPStatus.NOT_FOUND)
        elif (attempt := self._attempt()) is None:
            self.send_error(HTTPStatus.BAD_REQUEST, "Send a key and an email, as short JSON")
        elif len(attempts := self.server.attempts.setdefault(route[1], [])) >= _MOST_ATTEMPTS:
            self.send_error(HTTPStatus.TOO_MANY_REQUESTS)
        else:
            attempts.append(attempt)
            self._send(attempt)

    def _attempt(self) -> _Attempt | None:
        try:
            length = int(self.headers.get("Content-Length", ""))
            match json.loads(self.rfile.read(length) if 0 < length <= _MAX_REQUEST_BYTES else b""):
                case {"key": str(key), "email": str(email)}:
                    return _decide(tidy_key(key), email.strip().casefold())
                case _:
                    return None
        except (ValueError, RecursionError):
            return None

    def _send(self, answer: object) -> None:
        self.reply("application/json", json.dumps(answer).encode())


def _decide(key: str, email: str) -> _Attempt:
    answer, signature = "refused", None
    if key == make_key(serial_of(key), email, expired=False):
        answer, signature = "activated", secrets.token_hex(32)
    elif key == make_key(serial_of(key), email, expired=True):
        answer = "expired"
    return {"key": key, "email": email, "answer": answer, "signature": signature}


if __name__ == "__main__" and sys.platform == "linux":
    listening = ActivationServer(port=int(sys.argv[1]))
    if os.fork() == 0:  # so the command ends once the server can be reached
        listening.serve_forever()

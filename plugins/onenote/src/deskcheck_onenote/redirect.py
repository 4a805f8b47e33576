"""Where a browser brings the result of a sign-in: a port that is open on loopback alone."""

from __future__ import annotations

import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Self
from urllib.parse import parse_qsl

_POLL_SECONDS = 0.02
_MOST_BYTES = 1 << 16


class Redirect(ThreadingTCPServer):
    """Takes the form that is posted to `uri` with its `state`, and turns any other away."""

    daemon_threads = True

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Visit)
        # Entra's portal registers plain HTTP only for this name, and ignores its port.
        self.uri = f"http://localhost:{self.server_address[1]}"
        self.state = secrets.token_urlsafe()
        self.form: dict[str, str] | None = None

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[_POLL_SECONDS], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def wait(self, seconds: float) -> dict[str, str] | None:
        """Return the form, if it comes in time. Sleeping lets Ctrl-C through on Windows."""
        deadline = time.monotonic() + seconds
        while self.form is None and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        return self.form


class _Visit(BaseHTTPRequestHandler):
    server: Redirect

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        body = self.rfile.read(min(int(length), _MOST_BYTES)) if length.isdecimal() else b""
        form = dict(parse_qsl(body.decode(errors="replace")))
        if form.get("state") != self.server.state:
            self.send_error(400, "This is not the sign-in that deskcheck is waiting for")
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/plain")
        self.end_headers()
        self.wfile.write(b"Close this tab. The terminal says how the sign-in went.")
        self.server.form = form

    def log_message(self, format: str, *args: object) -> None:
        pass

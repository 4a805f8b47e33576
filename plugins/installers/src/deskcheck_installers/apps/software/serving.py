"""What the tasks' HTTP servers share. It uses nothing but the standard library."""

from __future__ import annotations

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LOOPBACK = "127.0.0.1"


class Handler(BaseHTTPRequestHandler):
    """Answers one request."""

    timeout = 30  # gives up on a silent client

    def reply(self, content_type: str, body: bytes) -> None:
        """Send a whole answer."""
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Log, and print nothing."""
        logging.getLogger("deskcheck.installers").info(format, *args)


class Server(ThreadingHTTPServer):
    """Listens at `url`. Port 0 takes any that is free."""

    def __init__(self, host: str, port: int, handler: type[Handler]) -> None:
        super().__init__((host, port), handler)
        self.url = "http://{}:{}".format(*self.server_address)

    @contextmanager
    def running(self) -> Iterator[dict[str, str]]:
        """Serve from a thread for the length of a block, and yield the task's parameters."""
        with self:
            threading.Thread(target=self.serve_forever, args=(0.01,)).start()
            try:
                yield {"server": self.url}
            finally:
                self.shutdown()

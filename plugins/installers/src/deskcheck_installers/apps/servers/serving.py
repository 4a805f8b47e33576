"""What the two servers share."""

from __future__ import annotations

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LOOPBACK = "127.0.0.1"


class Handler(BaseHTTPRequestHandler):
    """Gives up on a silent client, and logs through `logging`."""

    timeout = 30

    def reply(self, content_type: str, body: bytes) -> None:
        """Answer with a whole document."""
        self.begin_reply(content_type, len(body))
        self.wfile.write(body)

    def begin_reply(self, content_type: str, length: int) -> None:
        """Send the headers of a document."""
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(length))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Keep requests off the standard error stream."""
        logging.getLogger("deskcheck.installers").info(format, *args)


def address_of(server: ThreadingHTTPServer) -> str:
    """Return the URL that a server listens at."""
    host, port, *_ = server.socket.getsockname()
    return f"http://{host}:{port}"


@contextmanager
def running(server: ThreadingHTTPServer) -> Iterator[str]:
    """Serve from a thread for the length of a block, and yield the server's URL."""
    with server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield address_of(server)
        finally:
            server.shutdown()
            thread.join()

"""The servers that two of the tasks talk to, and the commands that start them."""

from __future__ import annotations

import hashlib
import logging
import re
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import click
import msgspec

from deskcheck import BadEvidence, UsageError
from deskcheck_installers.apps.evidence import firefox, testpro
from deskcheck_installers.apps.readers.firefox import read_package
from deskcheck_installers.apps.readers.testpro import Attempt, Ledger
from deskcheck_installers.apps.software.licence_keys import make_key, serial_of, tidy_key

_LOOPBACK = "127.0.0.1"
_INSTALLATION = "/installations/([0-9a-f]{32})"
_DOWNLOAD = "/complete.mar"
_MAX_REQUEST_BYTES = 2048
_MOST_ATTEMPTS = 1000  # of one installation, after which it is locked out


class _Handler(BaseHTTPRequestHandler):
    timeout = 30  # gives up on a silent client

    def reply(self, content_type: str, body: bytes) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        logging.getLogger("deskcheck.installers").info(format, *args)


class Server(ThreadingHTTPServer):
    """Listens at `url`. Port 0 takes any that is free."""

    def __init__(self, host: str, port: int, handler: type[_Handler]) -> None:
        try:
            super().__init__((host, port), handler)
        except OSError as error:
            cause = f"cannot listen at {host}:{port} ({error}): check --host and --port"
            raise UsageError(cause) from error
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

    def announce_and_serve(self) -> None:
        """Print the URL, and serve until the process is stopped."""
        with self:
            click.echo(self.url)
            self.serve_forever()


class ActivationServer(Server):
    """TestPro's server. It needs no set-up, and remembers attempts until it is stopped.

    `POST /installations/ID/activate` takes a key and an email. `GET /installations/ID` gives that
    installation's attempts, which hold nothing that its user did not type or receive.
    """

    def __init__(self, host: str = _LOOPBACK, port: int = 0) -> None:
        super().__init__(host, port, _Activation)
        self.since = time.time()
        self.attempts: dict[str, list[Attempt]] = {}


class _Request(msgspec.Struct):
    key: str
    email: str


class _Activation(_Handler):
    server: ActivationServer

    def do_GET(self) -> None:
        if route := re.fullmatch(_INSTALLATION, self.path):
            ledger = Ledger(self.server.since, tuple(self.server.attempts.get(route[1], ())))
            self.reply("application/json", msgspec.json.encode(ledger))
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        if (route := re.fullmatch(f"{_INSTALLATION}/activate", self.path)) is None:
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
        except (ValueError, RecursionError):
            return None


def _decide(request: _Request) -> Attempt:
    key, email = tidy_key(request.key), request.email.strip().casefold()
    if key == make_key(serial_of(key), email, expired=False):
        return Attempt(key, email, "activated", secrets.token_hex(32))
    is_expired = key == make_key(serial_of(key), email, expired=True)
    return Attempt(key, email, "expired" if is_expired else "refused")


class UpdateServer(Server):
    """Offers Firefox a MAR file that Mozilla signed. It is up to date once it has `build_id`."""

    def __init__(self, package: Path, build_id: str, host: str = _LOOPBACK, port: int = 0) -> None:
        self.package, self.build_id = package.read_bytes(), build_id
        self.version = read_package(self.package).version
        super().__init__(host, port, _Updates)

    def offer(self, host: str) -> str:
        """Describe the update, for a Firefox that found the server as `host`."""
        return (
            f'<update type="minor" displayVersion="{self.version}" appVersion="{self.version}" '
            f'platformVersion="{self.version}" buildID="{escape(self.build_id)}">'
            f'<patch type="complete" URL="http://{escape(host)}{_DOWNLOAD}" '
            f'size="{len(self.package)}" hashFunction="sha512" '
            f'hashValue="{hashlib.sha512(self.package).hexdigest()}"/></update>'
        )


class _Updates(_Handler):
    server: UpdateServer

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        if path == "/update.xml":
            offer = self.server.offer(self.headers.get("Host", _LOOPBACK))
            self.reply("text/xml", f"<updates>{offer}</updates>".encode())
        elif path == _DOWNLOAD:
            self.reply("application/octet-stream", self.server.package)
        else:
            self.send_error(HTTPStatus.NOT_FOUND)


_PORT = click.IntRange(0, 65535)
_host = click.option("--host", default=_LOOPBACK, show_default=True, help="Where to listen.")


@click.command("testpro-server")
@_host
@click.option("--port", type=_PORT, default=testpro.PORT, show_default=True)
def activation(host: str, port: int) -> None:
    """Run TestPro's activation server. Keep it running until the episode is collected."""
    ActivationServer(host, port).announce_and_serve()


@click.command("firefox-update-server")
@click.argument("package", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--build-id", required=True, help="The BuildID in the new application.ini.")
@_host
@click.option("--port", type=_PORT, default=firefox.PORT, show_default=True)
def updates(package: Path, build_id: str, host: str, port: int) -> None:
    """Offer Firefox the update in PACKAGE, a complete .mar file from Mozilla."""
    try:
        UpdateServer(package, build_id, host, port).announce_and_serve()
    except BadEvidence as error:
        raise UsageError(f"cannot offer {package}: {error}: give a .complete.mar file") from error

"""What the stand-in servers share: loopback HTTP, accounts, limits, faults and late edits."""

from __future__ import annotations

import re
import secrets
import socketserver
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler
from typing import Any, Generic, Self, TypeVar
from urllib.parse import parse_qsl, unquote

import msgspec

from deskcheck import BadEvidence, UsageError, limits
from deskcheck.reading import parse_json
from deskcheck_kit.web.pacing import Clock, Ledger, SkippingClock
from deskcheck_kit.web.service import Service

A = TypeVar("A")

DELAY_HEADER = "Stand-In-Delay"
"""Holds a request back for so many seconds, as a slow sync holds back an app's edit."""

_NO_SOCKET = "http://127.0.0.1:0"
_POLL_SECONDS = 0.01
_FAULTS_OF_A_REQUEST = (
    *(LookupError, TypeError, ValueError, AttributeError),
    *(BadEvidence, RecursionError),
)


@dataclass(frozen=True)
class Request:
    """An HTTP request. Its header names are in lower case."""

    method: str
    path: str
    query: Mapping[str, str]
    headers: Mapping[str, str]
    body: bytes

    @property
    def json(self) -> Any:
        """The body, parsed."""
        return parse_json(self.body or b"{}")

    @property
    def parts(self) -> dict[str, bytes]:
        """The parts of a multipart form, by name."""
        heading = f"Content-Type: {self.headers.get('content-type')}\r\n\r\n".encode()
        return {
            str(part.get_param("name", header="content-disposition")): content
            for part in BytesParser().parsebytes(heading + self.body).walk()
            if isinstance(content := part.get_payload(decode=True), bytes)
        }


@dataclass(frozen=True)
class Reply:
    """An HTTP reply. A body that is not bytes is sent as JSON."""

    status: int
    body: object = b""
    headers: Mapping[str, str] = field(default_factory=dict)


class Refusal(Exception):
    """An error for the stand-in to send in its service's own form."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


Handler = Callable[..., object]


class Routes:
    """Handlers, by method and path. Each takes the account, the request and the path's `*`s."""

    def __init__(self, *others: Routes) -> None:
        self.table: list[tuple[str, re.Pattern[str], Handler]] = [
            route for routes in others for route in routes.table
        ]

    def __call__(self, method: str, path: str) -> Callable[[Handler], Handler]:
        """Decorate a handler."""

        def add(handler: Handler) -> Handler:
            pattern = re.compile(re.escape(path).replace(r"\*", "([^/]+)"))
            self.table.append((method, pattern, handler))
            return handler

        return add

    def find(self, method: str, path: str) -> tuple[Handler, list[str]] | None:
        """Return the handler of a request, and its arguments."""
        for accepted, pattern, handler in self.table:
            if accepted == method and (match := pattern.fullmatch(path)):
                return handler, [unquote(part) for part in match.groups()]
        return None


class StandIn(ABC, Generic[A]):
    """A service on loopback. Each token has an account of its own, and sees no other.

    Args:
        clock: What limits and delays are measured by.
        throttled: Whether to enforce the service's limits.

    Attributes:
        origin: Its address, while it serves.
        accounts: What each token sees. Removing a token makes it expire.
        requests: The method and path of each request so far.
    """

    service: Service

    def __init__(self, clock: Clock, *, throttled: bool = True) -> None:
        self.clock = clock
        self.origin = ""
        self.accounts: dict[str, A] = {}
        self.requests: list[str] = []
        self._limits = self.service.limits if throttled else ()
        self._ledgers: dict[str, Ledger] = {}
        self._faults: list[Reply | None] = []
        self._delayed: list[tuple[float, A, Request]] = []
        self._lock = threading.RLock()

    @abstractmethod
    def new_account(self) -> tuple[A, dict[str, str]]:
        """Make an account, and give any settings that it needs besides its address and token."""

    @abstractmethod
    def answer(self, account: A | None, request: Request) -> Reply:
        """Answer a request, which has no account if its token is unknown."""

    @abstractmethod
    def error(self, refusal: Refusal) -> Reply:
        """Word a refusal as the service does."""

    @abstractmethod
    def slow_down(self, seconds: float) -> Reply:
        """Refuse a request that came so many seconds too soon."""

    @classmethod
    @contextmanager
    def in_use(cls, clock: Clock | None = None) -> Iterator[Self]:
        """Serve a fresh account, to which this thread's clients go in place of the service."""
        stand_in = cls(clock or SkippingClock())
        with stand_in.serving(), cls.service.using(stand_in.open_account(), stand_in.clock):
            yield stand_in

    @classmethod
    @contextmanager
    def in_memory(cls, clock: Clock | None = None) -> Iterator[Self]:
        """Do as `in_use`, but hand the same bytes over with no socket, which is much quicker."""
        stand_in = cls(clock or SkippingClock())
        stand_in.origin = _NO_SOCKET
        with cls.service.using(stand_in.open_account(), stand_in.clock, stand_in.exchange):
            yield stand_in

    @contextmanager
    def serving(self, port: int = 0) -> Iterator[None]:
        """Listen on 127.0.0.1, by default on any free port."""
        try:
            server = _Server(port, self)
        except OSError as error:
            raise UsageError(f"cannot listen on port {port} ({error}): pick another") from error
        self.origin = f"http://127.0.0.1:{server.server_address[1]}"
        thread = threading.Thread(target=server.serve_forever, args=[_POLL_SECONDS], daemon=True)
        with server:
            thread.start()
            try:
                yield
            finally:
                server.shutdown()
                thread.join()

    def open_account(self) -> dict[str, str]:
        """Add an account, and return the environment variables that lead to it."""
        token = f"stand-in-{secrets.token_hex(16)}"
        with self._lock:
            self.accounts[token], settings = self.new_account()
            self._ledgers[token] = Ledger(self._limits)
        settings = {"URL": self.origin, "TOKEN": token, **settings}
        return {self.service.variable(name): value for name, value in settings.items()}

    def interrupt(self, reply: Reply, *, after: int = 0, times: int = 1) -> None:
        """Let some requests through, then give this reply to the next few."""
        with self._lock:
            self._faults = [None] * after + [reply] * times

    def exchange(
        self, method: str, target: str, headers: Mapping[str, str], body: bytes
    ) -> tuple[int, Mapping[str, str], bytes]:
        """Answer a request as it is on the wire, with a status, headers and a body."""
        path, _, query = target.partition("?")
        lowered = {name.lower(): value for name, value in headers.items()}
        reply = self.handle(Request(method, path, dict(parse_qsl(query)), lowered, body))
        content = reply.body if isinstance(reply.body, bytes) else msgspec.json.encode(reply.body)
        return reply.status, {"Content-Type": "application/json", **reply.headers}, content

    def handle(self, request: Request) -> Reply:
        """Answer any request."""
        with self._lock:
            if (request.method, request.path) == ("POST", "/app/accounts"):
                return Reply(201, self.open_account())
            self.requests.append(f"{request.method} {request.path}")
            now = self.clock.now()
            while self._delayed and self._delayed[0][0] <= now:
                self._answer(*self._delayed.pop(0)[1:])
            if self._faults and (fault := self._faults.pop(0)):
                return fault
            token = request.headers.get("authorization", "").removeprefix("Bearer ")
            if (account := self.accounts.get(token)) is None:
                return self._answer(None, request)
            if (delay := request.headers.get(DELAY_HEADER.lower(), "")).isdecimal():
                self._delayed.append((now + int(delay), account, request))
                self._delayed.sort(key=lambda each: each[0])
                return Reply(202, {})
            if not request.path.startswith("/app/"):
                if wait := self._ledgers[token].wait(now):
                    return self.slow_down(wait)
                self._ledgers[token].note(now)
            return self._answer(account, request)

    def _answer(self, account: A | None, request: Request) -> Reply:
        try:
            return self.answer(account, request)
        except Refusal as refusal:
            return self.error(refusal)
        except _FAULTS_OF_A_REQUEST as error:
            problem = f"The request is not valid ({type(error).__name__}: {error})."
            return self.error(Refusal(400, "", problem))


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = True

    def __init__(self, port: int, stand_in: StandIn[Any]) -> None:
        super().__init__(("127.0.0.1", port), _Connection)
        self.stand_in = stand_in


class _Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1
    server: _Server

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _serve(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or "Transfer-Encoding" in self.headers:
            return self.send_error(411)
        if int(length) > limits.DOCUMENT_SIZE.most:
            return self.send_error(413)
        body = self.rfile.read(int(length))
        status, headers, content = self.server.stand_in.exchange(
            self.command, self.path, dict(self.headers.items()), body
        )
        self.send_response(status)
        for name, value in {"Content-Length": str(len(content)), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)
        return None

    do_GET = do_POST = do_PATCH = do_DELETE = _serve  # noqa: N815

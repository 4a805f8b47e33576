"""What the stand-in servers share: loopback HTTP, accounts, limits, faults and late edits."""

from __future__ import annotations

import inspect
import re
import secrets
import socketserver
import threading
from abc import ABC, abstractmethod
from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler
from typing import Any, Generic, Self, TypeVar
from urllib.parse import parse_qsl, unquote

import httpx
import msgspec
from msgspec import Struct

from deskcheck import BadEvidence, UsageError, limits
from deskcheck.reading import parse_json
from deskcheck_kit.web.pacing import Clock, Ledger, SkippingClock
from deskcheck_kit.web.service import Service
from deskcheck_kit.web.tape import MISREADINGS

A = TypeVar("A")
H = TypeVar("H", bound=Callable[..., object])

DELAY_HEADER = "Stand-In-Delay"
"""Holds a request back for so many seconds, as a slow sync holds back an app's edit."""

_POLL_SECONDS = 0.01


class Request(Struct, frozen=True):
    """An HTTP request."""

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


class Reply(Struct, frozen=True):
    """An HTTP reply. A body that is not bytes is sent as JSON."""

    status: int
    body: object = b""
    headers: Mapping[str, str] = {}


@dataclass
class Refusal(Exception):
    """An error for the stand-in to send in its service's own form."""

    status: int
    code: str
    message: str


class Routes:
    """Handlers, by method and path.

    A handler takes the account and the path's `*`s, and then the `request` or its JSON `body` if it
    names one. Where a route lists kinds, the first `*` is the id of such a thing, which the account
    finds, and which the handler takes in place of both.
    """

    def __init__(self) -> None:
        self._table: list[tuple[re.Pattern[str], tuple[str, ...], Any]] = []

    def __call__(self, method: str, path: str, *kinds: str) -> Callable[[H], H]:
        """Decorate a handler."""

        def add(handler: H) -> H:
            pattern = re.compile(re.escape(f"{method} {path}").replace(r"\*", "([^/]+)"))
            self._table.append((pattern, kinds, handler))
            return handler

        return add

    def answer(self, account: Any, request: Request, path: str, unknown: Refusal) -> Any:
        """Return what a path's handler gives, or refuse it as `unknown`."""
        for pattern, kinds, handler in self._table:
            if match := pattern.fullmatch(f"{request.method} {path}"):
                arguments = [account, *map(unquote, match.groups())]
                if kinds:
                    arguments[:2] = [account.find(arguments[1], *kinds)]
                named = inspect.getargs(handler.__code__).args
                if "body" in named:
                    arguments.append(request.json)
                return handler(*arguments, request) if "request" in named else handler(*arguments)
        raise unknown


class StandIn(ABC, Generic[A]):
    """A service on loopback. Each token has an account of its own, and sees no other.

    Attributes:
        clock: What limits and delays are measured by.
        accounts: What each token sees. Removing a token makes it expire.
        requests: The method and path of each request so far.
    """

    service: Service[Any]

    def __init__(self, clock: Clock, *, throttled: bool = True) -> None:
        self.clock = clock
        self.origin = "http://127.0.0.1:0"
        self.accounts: dict[str, A] = {}
        self.requests: list[str] = []
        rates = self.service.rates if throttled else ()
        self._ledgers: dict[str, Ledger] = defaultdict(lambda: Ledger(rates))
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
    def in_use(cls, clock: Clock | None = None, *, socket: bool = False) -> Iterator[Self]:
        """Send this thread's clients to a fresh account. Without a socket it is much quicker."""
        stand_in = cls(clock or SkippingClock())
        direct = None if socket else stand_in.exchange
        with (
            stand_in.serving() if socket else nullcontext(),
            cls.service.using(stand_in.open_account(), stand_in.clock, direct),
        ):
            yield stand_in

    @contextmanager
    def serving(self, port: int = 0) -> Iterator[None]:
        """Listen on 127.0.0.1, by default on any free port."""
        try:
            server = _Server(("127.0.0.1", port), _Connection)
        except OSError as error:
            raise UsageError(f"cannot listen on port {port} ({error}): pick another") from error
        server.stand_in = self
        self.origin = f"http://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[_POLL_SECONDS], daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
            server.server_close()

    def open_account(self) -> dict[str, str]:
        """Add an account, and return the environment variables that lead to it."""
        token = f"stand-in-{secrets.token_hex(16)}"
        with self._lock:
            self.accounts[token], settings = self.new_account()
        settings = {"URL": self.origin, "TOKEN": token, **settings}
        return {self.service.variable(name): value for name, value in settings.items()}

    def interrupt(self, reply: Reply, *, after: int = 0, times: int = 1) -> None:
        """Let some requests through, then give this reply to the next few."""
        self._faults = [None] * after + [reply] * times

    def exchange(self, asked: httpx.Request) -> httpx.Response:
        """Answer a request as it is on the wire."""
        path, _, query = asked.url.raw_path.decode().partition("?")
        options = dict(parse_qsl(query))
        reply = self.handle(Request(asked.method, path, options, asked.headers, asked.content))
        content = reply.body if isinstance(reply.body, bytes) else msgspec.json.encode(reply.body)
        headers = {"Content-Type": "application/json", "Content-Length": str(len(content))}
        return httpx.Response(reply.status, headers={**headers, **reply.headers}, content=content)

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
            if (delay := request.headers.get(DELAY_HEADER, "")).isdecimal():
                insort(self._delayed, (now + int(delay), account, request), key=lambda due: due[0])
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
        except (*MISREADINGS, BadEvidence, RecursionError) as error:
            problem = f"The request is not valid ({type(error).__name__}: {error})."
            return self.error(Refusal(400, "", problem))


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = True
    stand_in: StandIn[Any]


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
        stand_in, body = self.server.stand_in, self.rfile.read(int(length))
        url, headers = f"{stand_in.origin}{self.path}", self.headers.items()
        reply = stand_in.exchange(httpx.Request(self.command, url, headers=headers, content=body))
        self.send_response(reply.status_code)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.content)
        return None

    do_GET = do_POST = do_PATCH = do_DELETE = _serve  # noqa: N815

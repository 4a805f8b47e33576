"""An HTTP client that keeps to one host and its limits, and tries again where that is safe."""

from __future__ import annotations

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any, Self

import httpx
import msgspec
import tenacity

from deskcheck import Unavailable, limits
from deskcheck.text import quoted
from deskcheck_kit.web import Json
from deskcheck_kit.web.service import Service

JSON = "application/json"

_ATTEMPTS = 6
_TIMEOUT_SECONDS = 60
_LONGEST_WAIT_SECONDS = 300
# The service counts a request when it arrives, which is later than when it was sent.
_MARGIN_SECONDS = 0.05
_THROTTLED = (429, 529)
_BODY_OPTIONAL = (202, 204, 401, 403)
_HEEDED = ("Content-Type", "Operation-Location", "Retry-After")
_ESCAPE = re.compile(rb"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)


class Response(httpx.Response):
    """A reply that has been read whole."""

    @cached_property
    def document(self) -> Json | None:
        """The body, if it is a JSON object. Half an emoji, which an editor can leave, is U+FFFD."""
        mended = _ESCAPE.sub(lambda match: match[1] or rb"\ufffd", self.content)
        try:
            return msgspec.json.decode(mended, type=dict)
        except (ValueError, msgspec.DecodeError):
            return None

    @property
    def error(self) -> Json:
        """The `code` and `message` of a refusal, wherever the service puts them."""
        body = self.document or {}
        return inner if isinstance(inner := body.get("error"), dict) else body


@dataclass
class _Trouble(Exception):
    """A failed attempt: whether the service surely did nothing, and the pause that it asks for."""

    words: str
    was_refused: bool = False
    pause: float | None = None


class Session(ABC):
    """A connection to a service. Each failure is `Unavailable`, with no token in its message.

    The token goes only to its `origin`: the service's address, or a stand-in's.
    """

    def __init__(self, service: Service[Any], root: str) -> None:
        self.service = service
        self.origin, self._token = service.credentials()
        self.is_stand_in = self.origin != service.origin
        self.pace = service.pace()
        self.headers = {"Authorization": f"Bearer {self._token}", "Accept": JSON}
        self._root = f"{self.origin}/{root}"
        # A stand-in speaks plain HTTP on loopback, where certificates and proxies have no part.
        remote = not self.is_stand_in
        self._http = httpx.Client(verify=remote, trust_env=remote, timeout=_TIMEOUT_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    @abstractmethod
    def fetch(self, path: str) -> bytes:
        """Read a path, as JSON without the token. For what is missing, that is the error."""

    def ask(self, path: str) -> Any:
        """Read a path, and parse the reply."""
        return msgspec.json.decode(self.fetch(path))

    def call(self, method: str, path: str, body: object = None, **options: Any) -> Json:
        """Make a request as `send` does, and return the JSON of its reply."""
        return self.send(method, path, json=body, **options).document or {}

    def send(
        self,
        method: str,
        path: str,
        *,
        allow: Collection[int] = (),
        headers: Json | None = None,
        **content: Any,
    ) -> Response:
        """Make a request, to a path or a whole address. It must succeed, or fail as allowed."""
        url = path if "://" in path.partition("?")[0] else f"{self._root}/{path}"
        headers = self.headers | (headers or {})
        request = self._http.build_request(method, url, headers=headers, **content)
        name = self.service.name
        if not self.is_own(str(request.url)):
            raise Unavailable(f"{name} pointed to another host, {request.url.host}")
        response = self._persist(self._attempt, request)
        status, withheld = response.status_code, self.service.withheld_codes
        if status == 401 or (status == 403 and response.error.get("code") not in withheld):
            raise Unavailable(
                f"{name} refused the token ({self._describe(response)}): {self.service.renewal}"
            )
        if not (response.is_success or status in allow):
            raise Unavailable(
                f"{name} refused {method} {request.url.path} ({self._describe(response)}): "
                "run `deskcheck doctor`, and if that finds nothing, report this"
            )
        return response

    def download(self, url: str) -> bytes:
        """Fetch a file from a signed address, without the token."""

        def attempt(request: httpx.Request) -> Response:
            if not (response := self._exchange(request)).is_success:
                raise _Trouble(f"HTTP {response.status_code}")
            return response

        return self._persist(attempt, httpx.Request("GET", url)).content

    def is_own(self, url: str) -> bool:
        """Whether an address is on the host that the token is for."""
        return url.startswith(f"{self.origin}/")

    def reserve(self, requests: int) -> None:
        """Refuse to start work for which the service's longest limit has no room."""
        self._wait(self.pace.ledger.wait(self.pace.clock.now(), requests))

    def scrubbed(self, reply: object) -> bytes:
        """Write a reply as JSON, without the token, should it have been echoed."""
        return msgspec.json.encode(reply).replace(self._token.encode(), b"[token]")

    def _persist(
        self, attempt: Callable[[httpx.Request], Response], request: httpx.Request
    ) -> Response:
        """Try a request until it is answered. A write that may have happened is not repeated."""
        is_repeatable = request.method in {"GET", "DELETE"} or request.url.path.endswith("/query")
        backoff = tenacity.wait_exponential(self.service.backoff_seconds)

        def pause(state: Any) -> float:
            asked: float | None = state.outcome.exception().pause
            return backoff(state) if asked is None else asked

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(
                lambda error: isinstance(error, _Trouble) and (is_repeatable or error.was_refused)
            ),
            stop=tenacity.stop_after_attempt(_ATTEMPTS),
            wait=pause,
            sleep=self._wait,
            reraise=True,
        )
        try:
            return retrying(attempt, request)
        except _Trouble as trouble:
            raise Unavailable(
                f"{self.service.name} did not answer {request.method} {request.url.path} "
                f"({trouble.words}; attempts: {retrying.statistics['attempt_number']}): "
                "check the network, and try again in a few minutes",
                retry=True,
            ) from None

    def _attempt(self, request: httpx.Request) -> Response:
        if wait := self.pace.ledger.wait(self.pace.clock.now()):
            self._wait(wait + _MARGIN_SECONDS)
        self.pace.ledger.note(self.pace.clock.now())
        response = self._exchange(request)
        status, error = response.status_code, response.error if response.is_error else {}
        if obstacle := self.service.obstacle(error):
            raise Unavailable(f"{self.service.name} refused (HTTP {status}), as {obstacle}")
        is_transient = status in _THROTTLED or error.get("code") in self.service.transient_codes
        if is_transient or status >= 500 or _is_from_proxy(response):
            raise _Trouble(self._describe(response), is_transient, self._retry_after(response))
        return response

    def _exchange(self, request: httpx.Request) -> Response:
        """Send a request once. A reply grows with what the agent wrote, so it is bounded."""
        content = bytearray()
        request.read()
        try:
            direct = self.pace.direct
            reply = direct(request) if direct else self._http.send(request, stream=True)
            with closing(reply):
                for chunk in reply.iter_bytes():
                    content += chunk
                    limits.DOCUMENT_SIZE.check(len(content), "a reply")
        except httpx.RequestError as error:
            raise _Trouble(type(error).__name__, isinstance(error, httpx.ConnectError)) from None
        headers = {name: reply.headers[name] for name in _HEEDED if name in reply.headers}
        return Response(reply.status_code, headers=headers, content=bytes(content), request=request)

    def _wait(self, seconds: float) -> None:
        if seconds > _LONGEST_WAIT_SECONDS:
            raise Unavailable(
                f"{self.service.name}'s limit on requests is used up: "
                f"try again in {math.ceil(seconds / 60)} minutes",
                retry=True,
            )
        self.pace.clock.sleep(seconds)

    def _describe(self, response: Response) -> str:
        error = response.error
        said = f"{error['code']}: {error.get('message')}" if "code" in error else response.text
        safe = said.replace(self._token, "[token]")
        return f"HTTP {response.status_code}, {quoted(safe, most=240)}"

    def _retry_after(self, response: Response) -> float | None:
        stated = response.headers.get("Retry-After", "")
        if stated.replace(".", "", 1).isdecimal():
            return float(stated)
        try:
            return max(0, parsedate_to_datetime(stated).timestamp() - self.pace.clock.now())
        except ValueError:
            return None


def _is_from_proxy(response: Response) -> bool:
    """Whether a reply that should be JSON is something else, such as a proxy's own page."""
    is_file = response.is_success and response.request.headers["Accept"] != JSON
    return not (is_file or response.status_code in _BODY_OPTIONAL) and response.document is None

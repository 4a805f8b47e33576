"""An HTTP client that keeps to one host and its limits, and tries again where that is safe."""

from __future__ import annotations

import math
import re
from contextlib import closing, suppress
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any

import httpx
import msgspec

from deskcheck import Unavailable, limits
from deskcheck.text import quoted
from deskcheck_kit.web.service import Account

JSON = "application/json"

_ATTEMPTS = 6
_TIMEOUT_SECONDS = 60
_LONGEST_WAIT_SECONDS = 300
# The service counts a request when it arrives, which is later than when it was sent.
_MARGIN_SECONDS = 0.05
_THROTTLED = (429, 529)
_HEEDED = ("Content-Type", "Retry-After")
_ESCAPE = re.compile(rb"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)


class _Response(httpx.Response):
    @cached_property
    def document(self) -> dict[str, Any] | None:
        """The body, if it is a JSON object. Half an emoji, which an editor can leave, is U+FFFD."""
        if (document := _object(self.content)) is None:
            return _object(_ESCAPE.sub(lambda match: match[1] or rb"\ufffd", self.content))
        return document

    def json(self, **options: Any) -> Any:
        return super().json(**options) if self.document is None else self.document


class Session(httpx.Client):
    """Whatever keeps it from getting an answer is `Unavailable`, with no token in the message."""

    def __init__(self, account: Account) -> None:
        # A stand-in speaks plain HTTP on loopback, where certificates and proxies have no part.
        remote = not account.is_stand_in
        unused = httpx.BaseTransport() if account.direct else None
        super().__init__(
            verify=remote, trust_env=remote, timeout=_TIMEOUT_SECONDS, transport=unused
        )
        self.account = account
        self._service = account.service

    def send(self, request: httpx.Request, **_: Any) -> httpx.Response:
        """Send a request with the token. Return a success, or a refusal that is final."""
        if not self.is_own(str(request.url)):
            raise Unavailable(f"{self._service.name} pointed to another host, {request.url.host}")
        request.headers["Authorization"] = f"Bearer {self.account.token}"
        repeatable = request.method in {"GET", "DELETE"} or request.url.path.endswith("/query")
        for attempt in range(1, _ATTEMPTS + 1):
            self._take_turn()
            pause = self._service.backoff_seconds * 2 ** (attempt - 1)
            try:
                response = self._exchange(request)
            except httpx.RequestError as error:
                trouble, was_refused = type(error).__name__, isinstance(error, httpx.ConnectError)
            else:
                was_refused = self._is_throttled(response)
                if not was_refused and response.status_code < 500 and _is_whole(response):
                    return self._authorised(response)
                trouble, pause = self.describe(response), self._retry_after(response, pause)
            if attempt == _ATTEMPTS or not (repeatable or was_refused):
                break
            self._wait(pause)
        raise Unavailable(
            f"{self._service.name} did not answer {request.method} {request.url.path} "
            f"({trouble}; attempts: {attempt}): check the network, and try again in a few minutes",
            retry=True,
        )

    def download(self, url: str) -> bytes:
        """Fetch a file from a signed address, without the token."""
        for attempt in range(_ATTEMPTS):
            self._wait(self._service.backoff_seconds * attempt)
            with suppress(httpx.RequestError):
                if (response := self._exchange(httpx.Request("GET", url))).is_success:
                    return response.content
        raise Unavailable(
            f"a file could not be fetched from {httpx.URL(url).host}: collect again", retry=True
        )

    def is_own(self, url: str) -> bool:
        """Whether an address is on the account's host."""
        return url.startswith(f"{self.account.origin}/")

    def is_withheld(self, response: httpx.Response) -> bool:
        """Whether the token was accepted, and the one thing asked for was refused."""
        codes = self._service.withheld_codes
        return response.status_code == 403 and _error(response).get("code") in codes

    def reserve(self, requests: int) -> None:
        """Refuse to start work for which the service's longest limit has no room."""
        self._wait(self.account.ledger.wait_for_room(self.account.clock.now(), requests))

    def scrubbed(self, data: bytes) -> bytes:
        """Return a reply without the token, should it have echoed it."""
        return data.replace(self.account.token.encode(), b"[token]")

    def describe(self, response: httpx.Response) -> str:
        """Put a failure in a few words."""
        error = _error(response)
        said = f"{error['code']}: {error.get('message')}" if "code" in error else response.text
        safe = self.scrubbed(said.encode()).decode()
        return f"HTTP {response.status_code}, {quoted(safe, most=240)}"

    def refusal(self, response: httpx.Response) -> Unavailable:
        """Report a refusal that the caller had no use for."""
        request = response.request
        return Unavailable(
            f"{self._service.name} refused {request.method} {request.url.path} "
            f"({self.describe(response)}): run `deskcheck doctor`, and if that finds nothing, "
            "report this"
        )

    def _exchange(self, request: httpx.Request) -> _Response:
        """Make one attempt. A reply grows with what the agent wrote, so it is bounded."""
        size, body = limits.Budget(limits.DOCUMENT_SIZE, "a reply"), request.read()
        if direct := self.account.direct:
            target = request.url.raw_path.decode()
            status, headers, content = direct(request.method, target, request.headers, body)
            size.spend(len(content))
        else:
            with closing(super().send(request, stream=True)) as response:
                chunks = []
                for chunk in response.iter_bytes():
                    size.spend(len(chunk))
                    chunks.append(chunk)
            status, content = response.status_code, b"".join(chunks)
            headers = {k: response.headers[k] for k in _HEEDED if k in response.headers}
        return _Response(status, headers=headers, content=content, request=request)

    def _take_turn(self) -> None:
        ledger, clock = self.account.ledger, self.account.clock
        if wait := ledger.wait(clock.now()):
            self._wait(wait + _MARGIN_SECONDS)
        ledger.note(clock.now())

    def _wait(self, seconds: float) -> None:
        if seconds > _LONGEST_WAIT_SECONDS:
            raise Unavailable(
                f"{self._service.name}'s limit on requests is used up: "
                f"try again in {math.ceil(seconds / 60)} minutes",
                retry=True,
            )
        self.account.clock.sleep(seconds)

    def _is_throttled(self, response: httpx.Response) -> bool:
        if not response.is_error:
            return False
        code = _error(response).get("code")
        return response.status_code in _THROTTLED or code in self._service.throttle_codes

    def _authorised(self, response: httpx.Response) -> httpx.Response:
        if response.status_code in {401, 403} and not self.is_withheld(response):
            raise Unavailable(
                f"{self._service.name} refused the token ({self.describe(response)}): "
                f"{self._service.renewal}"
            )
        return response

    def _retry_after(self, response: httpx.Response, default: float) -> float:
        stated = response.headers.get("Retry-After", "")
        if stated.replace(".", "", 1).isdecimal():
            return float(stated)
        try:
            return max(0, parsedate_to_datetime(stated).timestamp() - self.account.clock.now())
        except ValueError:
            return default


def _object(content: bytes) -> dict[str, Any] | None:
    try:
        return msgspec.json.decode(content, type=dict)
    except (ValueError, msgspec.DecodeError):
        return None


def _error(response: httpx.Response) -> dict[str, Any]:
    body = _object(response.content) or {}
    return inner if isinstance(inner := body.get("error"), dict) else body


def _is_whole(response: _Response) -> bool:
    """Whether the service itself answered, and not a proxy with a page of its own."""
    if response.status_code in {204, 401, 403}:
        return True
    if response.is_success and response.request.headers.get("Accept") != JSON:
        return True
    return response.document is not None

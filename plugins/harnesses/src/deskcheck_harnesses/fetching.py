"""Calling a server on an agent's machine: through no proxy, and after no redirect."""

from __future__ import annotations

from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import TypeVar
from urllib.parse import urlsplit

import msgspec

from deskcheck import Unavailable
from deskcheck.limits import Limit

T = TypeVar("T")

_TIMEOUT_SECONDS = 130  # OSWorld's server gives a command 120


def fetch(url: str, limit: Limit, body: object = None) -> bytes:
    """Get an address, or post JSON to it, and return a reply that is within a limit."""
    method, data = ("GET", None) if body is None else ("POST", msgspec.json.encode(body))
    place = urlsplit(url)
    connect = HTTPSConnection if place.scheme == "https" else HTTPConnection
    route = place._replace(scheme="", netloc="").geturl()
    try:
        with closing(connect(place.netloc, timeout=_TIMEOUT_SECONDS)) as connection:
            connection.request(method, route, data, {"Content-Type": "application/json"})
            with connection.getresponse() as response:
                status, content = response.status, response.read(limit.most + 1)
    except (OSError, HTTPException) as error:
        message = f"could not reach {url} ({error}): see that its machine is running"
        raise Unavailable(message, retry=True) from error
    if status != HTTPStatus.OK:
        message = f"{url} answered with {status} ({content[:200]!r}): check the address"
        raise Unavailable(message, retry=status >= HTTPStatus.INTERNAL_SERVER_ERROR)
    limit.check(len(content), f"the reply of {url}")
    return content


def fetch_json(url: str, limit: Limit, kind: type[T], body: object = None) -> T:
    """As `fetch`, for an address that answers in JSON."""
    try:
        return msgspec.json.decode(fetch(url, limit, body), type=kind)
    except (ValueError, RecursionError) as error:
        raise Unavailable(f"{url} gave an odd answer ({error}): try again", retry=True) from error

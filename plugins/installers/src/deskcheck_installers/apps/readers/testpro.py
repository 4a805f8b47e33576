"""What TestPro keeps, and what its server reports. Both formats are this project's own."""

from __future__ import annotations

from typing import Literal

import msgspec
from msgspec import Struct

from deskcheck.reading import parse_json, parsing

Answer = Literal["activated", "expired", "refused"]


class Licence(Struct, frozen=True):
    """What the server issues, and the app saves as `licence.json`."""

    key: str
    email: str
    signature: str


class Status(Struct, frozen=True):
    """The app's `status.json`: the badge that its window last showed."""

    badge: str


class Attempt(Struct, frozen=True):
    """One request to activate, and the server's answer."""

    key: str
    email: str
    answer: Answer
    signature: str | None = None


class Ledger(Struct, frozen=True):
    """Every attempt of one installation `since` the server started, oldest first."""

    since: float = 0
    attempts: tuple[Attempt, ...] = ()


def read_licence(data: bytes) -> Licence:
    """Read `licence.json`."""
    with parsing("a TestPro licence"):
        return msgspec.convert(parse_json(data), Licence)


def read_status(data: bytes) -> Status:
    """Read `status.json`."""
    with parsing("TestPro's status"):
        return msgspec.convert(parse_json(data), Status)


def read_ledger(data: bytes) -> Ledger:
    """Read the server's report."""
    with parsing("the activation server's report"):
        return msgspec.json.decode(data, type=Ledger)

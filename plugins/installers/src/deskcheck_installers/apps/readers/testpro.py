"""What TestPro keeps, and what its server reports. Both formats are this project's own."""

from __future__ import annotations

from functools import partial
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from deskcheck.reading import parse_json, parsing

T = TypeVar("T")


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
    answer: Literal["activated", "expired", "refused"]
    signature: str | None = None


class Ledger(Struct, frozen=True):
    """Every attempt of one installation `since` the server started, oldest first."""

    since: float = 0
    attempts: tuple[Attempt, ...] = ()


def _read(kind: type[T], what: str, data: bytes) -> T:
    with parsing(what):
        return msgspec.convert(parse_json(data), kind)


read_licence = partial(_read, Licence, "a TestPro licence")
read_status = partial(_read, Status, "TestPro's status")
read_ledger = partial(_read, Ledger, "the activation server's report")

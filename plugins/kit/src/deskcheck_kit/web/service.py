"""Where a service is, and the token for it. Both come from the environment, never an episode."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from deskcheck import Unavailable
from deskcheck_kit.web.pacing import Clock, Ledger, Limit

SYNC_VARIABLE = "DESKCHECK_SYNC_SECONDS"

_LOOPBACK = re.compile(r"http://127\.0\.0\.1:[0-9]{1,5}")
_TOKEN = re.compile(r"[!-~]+")

Exchange = Callable[[str, str, Mapping[str, str], bytes], tuple[int, Mapping[str, str], bytes]]
"""Takes a request's method, target, headers and body. Gives a status, headers and a body."""


@dataclass(frozen=True)
class Account:
    """A way in to a service.

    Attributes:
        service: The service.
        origin: Its own address, or a stand-in's. The token goes nowhere else.
        token: The bearer token.
        ledger: The requests made so far.
        clock: What to wait on.
        sync_seconds: How long an app's edits may take to show.
        direct: Reaches a stand-in in this process, with no socket.
    """

    service: Service
    origin: str
    token: str = field(repr=False)
    ledger: Ledger
    clock: Clock
    sync_seconds: float
    direct: Exchange | None = None

    @property
    def is_stand_in(self) -> bool:
        """Whether it is on this computer."""
        return self.origin != self.service.origin


@dataclass(frozen=True)
class _Override:
    settings: Mapping[str, str]
    clock: Clock
    ledger: Ledger
    direct: Exchange | None


@dataclass(frozen=True, kw_only=True)
class Service:
    """A web API.

    Attributes:
        name: What people call it.
        origin: Its scheme and host.
        prefix: How the names of its environment variables start.
        limits: How many requests it allows.
        backoff_seconds: The first pause before trying again, where it names none.
        sync_seconds: How long its apps' edits may take to show.
        renewal: How to get a token that works.
        throttle_codes: Error codes that mean "slow down", whatever the HTTP status.
        withheld_codes: Error codes by which a 403 refuses one thing, and not the token.
        ledger_file: Says where to count requests across processes.
        signed_in: Gives the token of an earlier sign-in, if there was one.
    """

    name: str
    origin: str
    prefix: str
    limits: tuple[Limit, ...]
    backoff_seconds: float
    sync_seconds: float
    renewal: str
    throttle_codes: tuple[str, ...] = ()
    withheld_codes: tuple[str, ...] = ()
    ledger_file: Callable[[], Path | None] = lambda: None
    signed_in: Callable[[], str] = lambda: ""
    _override: ContextVar[_Override | None] = field(
        default_factory=lambda: ContextVar("override", default=None), init=False, repr=False
    )

    def variable(self, name: str) -> str:
        """Return the full name of one of its environment variables."""
        return f"{self.prefix}_{name}"

    def setting(self, name: str) -> str:
        """Return one of its settings, or an empty string."""
        override = self._override.get()
        return (override.settings if override else os.environ).get(self.variable(name), "").strip()

    @contextmanager
    def using(
        self, settings: Mapping[str, str], clock: Clock, direct: Exchange | None = None
    ) -> Iterator[None]:
        """Put these settings in place of the whole environment, so that no real token is seen."""
        previous = self._override.set(_Override(settings, clock, Ledger(self.limits), direct))
        try:
            yield
        finally:
            self._override.reset(previous)

    def account(self) -> Account:
        """Return the account that the settings describe."""
        stand_in = self.setting("URL").removesuffix("/")
        if stand_in and not _LOOPBACK.fullmatch(stand_in):
            raise Unavailable(
                f"${self.variable('URL')} may only name a stand-in, as http://127.0.0.1:PORT: "
                f"unset it to reach {self.name} itself"
            )
        token = self.setting("TOKEN") or ("" if stand_in else self.signed_in())
        if not _TOKEN.fullmatch(token):
            fault = "holds characters that no token has" if token else "is not set"
            raise Unavailable(f"${self.variable('TOKEN')} {fault}: {self.renewal}")
        origin = stand_in or self.origin
        if override := self._override.get():
            ledger, clock, direct = override.ledger, override.clock, override.direct
            return Account(self, origin, token, ledger, clock, self.sync_seconds, direct)
        ledger = Ledger(()) if stand_in else Ledger(self.limits, self.ledger_file())
        patience = _sync_seconds(default=0 if stand_in else self.sync_seconds)
        return Account(self, origin, token, ledger, Clock(), patience)


def _sync_seconds(*, default: float) -> float:
    given = os.environ.get(SYNC_VARIABLE, "").strip()
    if given and not re.fullmatch(r"[0-9]{1,4}(\.[0-9]+)?", given):
        raise Unavailable(f"${SYNC_VARIABLE} is {given!r}: set it to a number of seconds")
    return float(given or default)

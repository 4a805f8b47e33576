"""Where a service is, and the token for it. Both come from the environment, never an episode."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Generic, TypeVar

from deskcheck import Unavailable
from deskcheck_kit.web import Json
from deskcheck_kit.web.pacing import Clock, Ledger, Rate

if TYPE_CHECKING:
    import httpx

    from deskcheck_kit.web.session import Session

C = TypeVar("C", bound="Session")

SYNC_VARIABLE = "DESKCHECK_SYNC_SECONDS"

_LOOPBACK = re.compile(r"http://127\.0\.0\.1:[0-9]{1,5}")
_TOKEN = re.compile(r"[!-~]+")

Exchange = Callable[["httpx.Request"], "httpx.Response"]


@dataclass(frozen=True)
class Pace:
    """How a service is waited for, and the `direct` way to a stand-in in this process."""

    clock: Clock
    ledger: Ledger
    sync_seconds: float
    direct: Exchange | None = None

    def await_sync(self, times: int = 1) -> None:
        """Give an app's edits time to show."""
        self.clock.sleep(self.sync_seconds * times)


@dataclass(frozen=True, kw_only=True)
class Service(Generic[C]):
    """A web API.

    Attributes:
        origin: Its scheme and host.
        client: Its `Session`, as `module:name`, so that regrading loads no HTTP library.
        rates: How many requests it allows.
        backoff_seconds: The first pause before trying again, where it names none.
        sync_seconds: How long its apps' edits may take to show.
        renewal: How to get a token that works.
        transient_codes: Error codes that mean "not done, try again", whatever the HTTP status.
        withheld_codes: Error codes by which a 403 refuses one thing, and not the token.
        obstacle: Given an error, names its cause and the next step, if the account is at fault.
        ledger_file: Says where to count requests across processes.
        is_signed_in: Whether there was an earlier sign-in.
        renewed_token: Gives a token from it.
    """

    name: str
    origin: str
    client: str
    rates: tuple[Rate, ...]
    backoff_seconds: float
    sync_seconds: float
    renewal: str
    transient_codes: tuple[str, ...] = ()
    withheld_codes: tuple[str, ...] = ()
    obstacle: Callable[[Json], str | None] = lambda _: None
    ledger_file: Callable[[], Path | None] = lambda: None
    is_signed_in: Callable[[], bool] = lambda: False
    renewed_token: Callable[[], str] = lambda: ""
    _override: ContextVar[tuple[Mapping[str, str], Pace] | None] = field(
        default_factory=lambda: ContextVar("override", default=None), init=False, repr=False
    )

    def variable(self, name: str) -> str:
        """Return the full name of one of its environment variables."""
        return f"DESKCHECK_{self.name.upper()}_{name}"

    def setting(self, name: str) -> str:
        """Return one of its settings, or an empty string."""
        override = self._override.get()
        return (override[0] if override else os.environ).get(self.variable(name), "").strip()

    @contextmanager
    def using(
        self, settings: Mapping[str, str], clock: Clock, direct: Exchange | None = None
    ) -> Iterator[None]:
        """Put these settings in place of the whole environment, so that no real token is seen."""
        pace = Pace(clock, Ledger(self.rates), self.sync_seconds, direct)
        previous = self._override.set((settings, pace))
        try:
            yield
        finally:
            self._override.reset(previous)

    def connect(self, *arguments: object) -> C:
        """Open a session, as the settings say."""
        session: C = resolve_name(self.client)(*arguments)
        return session

    def has_credentials(self) -> bool:
        """Whether there is a token, or a sign-in to get one from."""
        return bool(self.setting("TOKEN")) or self.is_signed_in()

    def probe(self, test: Callable[[C], bool | None]) -> Callable[[object], bool | None]:
        """Make the probe of a need that can be told only once there are credentials."""

        def ask(_machine: object) -> bool | None:
            if not self.has_credentials():
                return None
            with self.connect() as session:
                return test(session)

        return ask

    def credentials(self) -> tuple[str, str]:
        """Return the address and the token that the settings give."""
        stand_in = self.setting("URL").removesuffix("/")
        if stand_in and not _LOOPBACK.fullmatch(stand_in):
            raise Unavailable(
                f"${self.variable('URL')} may only name a stand-in, as http://127.0.0.1:PORT: "
                f"unset it to reach {self.name} itself"
            )
        token = self.setting("TOKEN")
        if not (token or stand_in) and self.is_signed_in():
            token = self.renewed_token()
        if not _TOKEN.fullmatch(token):
            fault = "holds characters that no token has" if token else "is not set"
            raise Unavailable(f"${self.variable('TOKEN')} {fault}: {self.renewal}")
        return stand_in or self.origin, token

    def pace(self) -> Pace:
        """Return how to wait. A stand-in in another process is waited for only if asked."""
        if override := self._override.get():
            return override[1]
        given = os.environ.get(SYNC_VARIABLE, "").strip()
        if given and not re.fullmatch(r"[0-9]{1,4}(\.[0-9]+)?", given):
            raise Unavailable(f"${SYNC_VARIABLE} is {given!r}: set it to a number of seconds")
        if self.setting("URL").removesuffix("/"):
            return Pace(Clock(), Ledger(()), float(given or 0))
        ledger = Ledger(self.rates, self.ledger_file())
        return Pace(Clock(), ledger, float(given or self.sync_seconds))

"""What the page is told. Until a game is graded, that is no more than its agent would know."""

from __future__ import annotations

import threading
import time
from concurrent.futures import Future
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from deskcheck import Verdict
from deskcheck_desktop import Computer
from deskcheck_desktop.wire import Screen
from deskcheck_runs.viewing.rfb import Key, Pointer

_SHOWING_SECONDS = 5


class Brief(Struct, frozen=True):
    """The part of an episode's manifest that gives nothing away."""

    task: str
    instruction: str
    labels: dict[str, str] = {}


class Scene(Struct, frozen=True):
    """A desktop, and what is asked on it."""

    screen: Screen
    brief: Brief

    @classmethod
    def of(cls, screen: Screen, episode: Path) -> Scene:
        """Read what is asked from the desktop's episode."""
        manifest = (episode / "manifest.json").read_bytes()
        return cls(screen, msgspec.json.decode(manifest, type=Brief))

    @property
    def name(self) -> str:
        """What the page knows it by."""
        return Path(self.screen.folder).name


class Result(Struct, frozen=True):
    """A verdict, and the description of each criterion by its id."""

    verdict: Verdict
    descriptions: dict[str, str]


class Pasted(Struct, frozen=True):
    """A text was typed for the person, from the page's field."""

    text: str


class Left(Struct, frozen=True):
    """A page has gone, as it does when it is reloaded, and holds no key or button any more."""


Event = Key | Pointer | Pasted | Left
Outcome = Result | Literal["recorded"]


class Game:
    """What passes between a person's page and the thread that grades or records.

    Attributes:
        computer: Types the text that the person pastes.
        heading: What to do this time, if the game is recorded and not graded.
        events: The person's input, each with its time.
        message: The final message, once the person is done and the desktop has had all input.
        result: What came of it, once that is known.
        shown: Set once a page has fetched that.
    """

    def __init__(self, computer: Computer, heading: str | None = None) -> None:
        self.computer, self.heading = computer, heading
        self.events: list[tuple[float, Event]] = []
        self.message: Future[str] = Future()
        self.result: Outcome | None = None
        self.shown = threading.Event()

    def note(self, *events: Event) -> None:
        """Keep input that has just come."""
        self.events += [(time.monotonic(), event) for event in events]

    def show(self, result: Outcome) -> None:
        """Offer the page a result, and give it a moment to fetch that."""
        self.result = result
        self.shown.wait(_SHOWING_SECONDS)

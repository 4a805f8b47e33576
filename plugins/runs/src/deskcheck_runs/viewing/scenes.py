"""What the page is told. Until a game is graded, that is no more than its agent would know."""

from __future__ import annotations

import threading
from concurrent.futures import Future
from pathlib import Path

import msgspec
from msgspec import Struct

from deskcheck import Verdict
from deskcheck_desktop import Computer
from deskcheck_desktop.wire import Screen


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


class Game:
    """What passes between a person's page and the thread that grades.

    Attributes:
        computer: Types the text that the person pastes.
        message: The final message, once the person is done and the desktop has had all input.
        result: The verdict, once there is one.
        shown: Set once a page has fetched that.
    """

    def __init__(self, computer: Computer) -> None:
        self.computer = computer
        self.message: Future[str] = Future()
        self.result: Result | None = None
        self.shown = threading.Event()

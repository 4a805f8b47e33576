"""Playing the agent against stand-in servers."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any, ClassVar, Concatenate, Generic, ParamSpec, TypeVar

from deskcheck import System
from deskcheck.proofs import Act, Proof, Proofs, Scene, cheat, in_turn
from deskcheck_kit.web import Json
from deskcheck_kit.web.pacing import SkippingClock
from deskcheck_kit.web.server import DELAY_HEADER, StandIn
from deskcheck_kit.web.session import Session

P = ParamSpec("P")
V = TypeVar("V")


class WebAgent(Generic[V]):
    """Finds its way by names in raw replies, and so shares no model with the checks."""

    client: ClassVar[Callable[[], Session]]
    lag = 0
    """For how many seconds what it does in the app stays unsynced."""

    def __init__(self, session: Session, scene: Scene[V]) -> None:
        self.session = session
        self.scene = scene
        self.values = scene.values

    @classmethod
    def acting(cls, work: Callable[Concatenate[Any, P], object]) -> Callable[P, Act[Any]]:
        """Decorate some work that takes an agent and options. The options then give an act."""

        def varied(*args: P.args, **options: P.kwargs) -> Act[Any]:
            def act(scene: Scene[Any]) -> None:
                with cls.client() as session:
                    work(cls(session, scene), *args, **options)

            return act

        return varied

    @classmethod
    def harming(
        cls, solve: Act[Any], veto: str, harms: Mapping[str, Callable[[Any], object]]
    ) -> list[Proof[Any]]:
        """Declare that each of some harms, done after a solution, breaks a veto."""
        acts = {name: cls.acting(harm)() for name, harm in harms.items()}
        return [cheat(name, in_turn(solve, act), rule=veto) for name, act in acts.items()]

    def csv(self, path: str) -> list[list[str]]:
        """Read a list that the agent was given, without its heading."""
        return list(csv.reader(self.scene.read(path).decode().splitlines()))[1:]

    def in_app(self, method: str, path: str, **body: object) -> Json:
        """Do what only the service's app can."""
        late = {DELAY_HEADER: str(self.lag)} if self.lag else {}
        return self.session.call(method, f"{self.session.origin}/app/{path}", body, headers=late)


def against(
    *proofs: Proof[Any], servers: list[type[StandIn[Any]]], system: System = "windows"
) -> Proofs[Any]:
    """Run proofs against stand-ins. The state is on no machine, so one system will do."""

    @contextmanager
    def world() -> Iterator[Mapping[str, str]]:
        with ExitStack() as stack:
            clock = SkippingClock()
            for server in servers:
                stack.enter_context(server.in_use(clock))
            yield {}

    return Proofs(proofs, world=world, systems=(system,))

"""What a judge is given: one episode, as evidence."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar

from msgspec import Struct

from deskcheck._episodes.run import Context, Run
from deskcheck._episodes.snapshot import Snapshot
from deskcheck._errors import Absent, Unavailable
from deskcheck.limits import CANDIDATES
from deskcheck.reading import decode_text

T = TypeVar("T")
V = TypeVar("V")

Track = Literal["gui", "open"]
TRACKS: tuple[Track, ...] = ("gui", "open")


class Choice(Struct):
    """Which candidate stands, wherever the agent left several answers that compete.

    Attributes:
        picks: The index to take, for each name. Any other name takes its first.
        counts: How many candidates each name had, in the order asked.
    """

    picks: dict[str, int] = {}
    counts: dict[str, int] = {}

    def pick(self, name: str, count: int) -> int:
        """Return the index of the candidate that stands."""
        ways = math.prod((self.counts | {name: count}).values())
        CANDIDATES.check(ways, f"a state with {count} candidates for the {name}")
        if self.counts.setdefault(name, count) != count:
            raise ValueError(f"one_of was given two different sets of candidates as {name!r}")
        return self.picks.get(name, 0)

    def alternatives(self) -> list[Choice]:
        """Return the choices that branch from this one, once it has been judged."""
        branches, settled = [], dict(self.picks)
        for name, count in self.counts.items():
            if name not in settled:
                branches += [Choice(settled | {name: index}) for index in range(1, count)]
                settled[name] = 0
        return branches


class Case(Context[V]):
    """An episode, for `check` and `anti_cheat` to judge. Nothing here touches a machine.

    Attributes:
        before: The state that the agent was given.
        after: The state that it left.
        track: The track being graded.
        revision: That of the task when it was set up. Judge only what it then asked.
    """

    def __init__(
        self,
        run: Run,
        before: Snapshot,
        after: Snapshot,
        choice: Choice,
        *,
        track: Track,
        idle: bool = False,
    ) -> None:
        super().__init__(run.instance, run.manifest.memo)
        self.before = before
        self.after = after
        self.track = track
        self.revision = run.manifest.revision
        self._run = run
        self._choice = choice
        self._idle = idle
        self._shared: dict[Callable[[Case[V]], Any], Any] = {}

    @property
    def message(self) -> str:
        """The agent's final message. If none was supplied, what needs it stays untold."""
        if self._idle:
            return ""
        if self._run.manifest.message is None:
            raise Unavailable(
                "the agent's final message was never supplied: collect with --message FILE"
            )
        return decode_text(self._run.episode.evidence.get(self._run.manifest.message))

    @property
    def transcript(self) -> str | None:
        """The record of the agent's steps, if one was supplied."""
        if self._idle or self._run.manifest.transcript is None:
            return None
        return decode_text(self._run.episode.evidence.get(self._run.manifest.transcript))

    def one_of(self, name: str, candidates: Sequence[T], *, where: str = "") -> T:
        """Return the agent's answer, where it may have left several that compete.

        The task is judged once for each candidate, and the worst result stands.

        Args:
            name: What they are candidates for, such as `chart`. Criteria that give the same
                name get the same candidate.
            candidates: In a fixed order.
            where: Where they were looked for.

        Raises:
            Absent: There is none.
        """
        if not candidates:
            raise Absent(f"there is no {name}", where=where)
        return candidates[self._choice.pick(name, len(candidates))]

    def model(self, view: str, files: Mapping[str, bytes]) -> Any:
        """Read evidence by another plugin's view, as `deskcheck view` would show it.

        Args:
            view: One of the task's `views`.
            files: Bytes by file name: the file to read, then any that belong beside it.
        """
        if view not in self.task.views:
            raise ValueError(f"{self.task.id} does not list {view!r} among its views")
        return self._run.registry.model(view, files)

    def shared(self, derive: Callable[[Case[V]], T]) -> T:
        """Return `derive(case)`, worked out once for all the criteria that ask."""
        if derive not in self._shared:
            self._shared[derive] = derive(self)
        result: T = self._shared[derive]
        return result

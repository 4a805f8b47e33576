"""What may notice a mutant, and trying each on it in a forked process."""

import gc
import hashlib
import mmap
import os
import resource
import signal
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

import deskcheck
from deskcheck import Dice
from deskcheck._grading.trial import Trial
from deskcheck._plugins.registry import default_registry
from deskcheck._proofs.bench import Bench
from deskcheck._proofs.kinds import Proof, objection
from deskcheck._proofs.prove import benches
from mutation.mutants import Mutant

SLOWEST_SECONDS = 5
"""A check that takes longer while it is traced is left out. It could only have killed more."""

_MEMORY = 8 << 30
_SECONDS_FOR_ONE = 20
_Cached = type(cache(print))


@dataclass(eq=False)
class Check:
    """A proof or a test, with how long it takes and the lines that it runs."""

    name: str
    holds: Callable[[], bool]
    seconds: float = 0
    lines: set[tuple[str, int]] = field(default_factory=set)


def test_check(item: pytest.Item) -> Check:
    """Return the check that a test makes."""
    return Check(item.nodeid, lambda: not any(r.failed for r in runtestprotocol(item, log=False)))


def proof_checks(tasks: Sequence[str], kept: Path) -> Iterator[Check]:
    """Yield a check for each proof at seed 0, building the episodes that are not kept yet."""
    for task in tasks:
        for bench, proof in benches(default_registry(), task, [0]):
            name = f"{task} on {bench.os}: {proof.kind} {proof.name!r}"
            stem = kept / "episodes" / hashlib.sha256(name.encode()).hexdigest()[:16]
            values = bench.listing.task.draw(Dice(task, bench.seed))
            yield Check(name, partial(_proved, proof, values, _episodes(bench, proof, stem)))


def _episodes(bench: Bench, proof: Proof[Any], stem: Path) -> list[Path]:
    episodes = [stem / str(number) for number in range(1 + len(proof.candidates))]
    for episode, act in zip(episodes, (proof.act, *proof.candidates), strict=True):
        if not episode.exists() and proof.saved:
            bench.replay(proof.saved, proof.track, episode)
        elif not episode.exists():
            bench.play(act, proof.track, episode)
    return episodes


def _proved(proof: Proof[Any], values: object, episodes: list[Path]) -> bool:
    verdict, *alone = (deskcheck.grade(each, track=proof.track) for each in episodes)
    return objection(proof, values, verdict, alone) is None


class Runner:
    """Some checks, each run once as it is to learn which lines of some files it reaches.

    Unless the files count `whole`, only the functions that run in grading are mutated.
    """

    def __init__(self, checks: Sequence[Check], files: Sequence[Path], *, whole: bool) -> None:
        self._whole = whole
        self._files = {str(path) for path in files}
        self._judging: set[CodeType] = set()
        self._checks = [check for check in checks if self._learn(check)]
        self._checks.sort(key=lambda check: check.seconds)
        self._live: dict[CodeType, list[FunctionType]] = defaultdict(list)
        for each in gc.get_objects():
            if type(each) is FunctionType and each.__code__.co_filename in self._files:
                self._live[each.__code__].append(each)
        gc.freeze()  # or each child would copy every page that a collection looks at

    def judges(self, mutant: Mutant) -> bool:
        """Whether the function that it changes is run in grading, as a fixture's are not."""
        return any(_holds(code, mutant) for code in self._judging)

    def reaching(self, mutant: Mutant) -> list[Check]:
        """Return the checks that run the changed lines. A constant has those above it."""
        codes = (code for code in self._judging if _holds(code, mutant))
        run = {line for code in codes for each in _within(code) for *_, line in each.co_lines()}
        above = max(line for line in run if line and line <= mutant.lines[0])
        lines = {(str(mutant.path), line) for line in run & {*mutant.lines} or {above}}
        return [check for check in self._checks if check.lines & lines]

    def kills(self, mutant: Mutant) -> bool:
        """Whether any check fails, crashes or hangs on a mutant."""
        checks = self.reaching(mutant)
        with mmap.mmap(-1, 4) as progress:
            if not checks or _forked(partial(self._survives, mutant, checks, progress)):
                return False
            killer = checks[int.from_bytes(progress)]
        self._checks.remove(killer)
        self._checks.insert(0, killer)  # the likeliest to kill the next one too
        return True

    def _survives(self, mutant: Mutant, checks: Sequence[Check], progress: mmap.mmap) -> bool:
        old, new = (
            compile(source, str(mutant.path), "exec", dont_inherit=True)
            for source in (mutant.path.read_text("utf-8"), mutant.source)
        )
        self._swap(old, new)
        self._forget_results()
        for number, check in enumerate(checks):
            progress[:] = number.to_bytes(4)
            signal.setitimer(signal.ITIMER_PROF, _SECONDS_FOR_ONE)
            if not check.holds():
                return False
        return True

    def _swap(self, old: CodeType, new: CodeType) -> None:
        """Change functions in place, for tasks hold on to the ones that they were made with."""
        for function in self._live.get(old, ()):
            if old.co_freevars == new.co_freevars:
                function.__code__ = new
        for pair in zip(_inner(old), _inner(new), strict=False):
            if pair[0].co_qualname == pair[1].co_qualname:
                self._swap(*pair)

    def _learn(self, check: Check) -> bool:
        def called(frame: FrameType, event: str, argument: object) -> Any:
            if frame.f_code.co_filename not in self._files:
                return None
            if frame.f_code not in self._judging and (self._whole or _in_trial(frame)):
                self._judging.add(frame.f_code)
            return stepped

        def stepped(frame: FrameType, event: str, argument: object) -> Any:
            check.lines.add((frame.f_code.co_filename, frame.f_lineno))
            return stepped

        self._forget_results()
        began = time.process_time()
        sys.settrace(called)
        try:
            held = check.holds()
        finally:
            sys.settrace(None)
        check.seconds = time.process_time() - began
        if not check.lines or check.seconds > SLOWEST_SECONDS:
            return False
        if not (held := held and _forked(check.holds)):  # or it would seem to kill every mutant
            print(f"# left out, for it fails with no mutant: {check.name}")
        return held

    def _forget_results(self) -> None:
        for name, module in list(sys.modules.items()):
            if name.startswith("deskcheck") and module.__file__ in self._files:
                for each in vars(module).values():
                    if type(each) is _Cached and each.__module__ == name:
                        each.cache_clear()


def _forked(test: Callable[[], bool]) -> bool:
    """Whether a test holds in a silent copy of this process."""
    sys.stdout.flush()
    if (child := os.fork()) == 0:
        try:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
            os._exit(0 if test() else 1)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


def _in_trial(frame: FrameType | None) -> bool:
    """Whether a function was called to judge, and not merely by a module that judging imported."""
    while frame is not None and frame.f_code.co_name != "<module>":
        if frame.f_code is Trial.run.__code__:
            return True
        frame = frame.f_back
    return False


def _holds(code: CodeType, mutant: Mutant) -> bool:
    if code.co_filename != str(mutant.path):
        return False
    last = max(end or 0 for _, end, *_ in code.co_positions())
    return code.co_firstlineno <= mutant.lines[0] <= last


def _inner(code: CodeType) -> list[CodeType]:
    return [each for each in code.co_consts if isinstance(each, CodeType)]


def _within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for each in _inner(code):
        yield from _within(each)

"""`doctor --probe`: each task's cycle on a real machine, with no agent."""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from deskcheck._episodes.episode import Episode
from deskcheck._episodes.stage import Occupied
from deskcheck._errors import BadEvidence, DeskcheckError, GraderError, UsageError, describe, log
from deskcheck._grading.verdict import Verdict
from deskcheck._machines.base import DESKTOP, MachineSpec
from deskcheck._operations.collect import collect
from deskcheck._operations.connect import MachineLike, open_machine, specify, suited
from deskcheck._operations.doctor import Diagnosis, doctor
from deskcheck._operations.grade import grade
from deskcheck._operations.setup import reset, setup
from deskcheck._plugins.catalog import CatalogEntry
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck._probing.quoting import Quoter
from deskcheck._probing.readings import readings
from deskcheck._probing.report import Probe, Probed
from deskcheck.needs import Need
from deskcheck.writing import PRIVATE_FOLDER, write_whole

PROBE_FILE = "deskcheck-probe.json"

_RESETS = 3


def probe(
    names: Sequence[str] = (),
    *,
    machine: MachineLike = "local",
    out: str | os.PathLike[str] = PROBE_FILE,
    parameters: Mapping[str, str] | None = None,
    settle: float = 5,
    progress: Callable[[Probed], None] = lambda result: None,
    registry: Registry | None = None,
) -> Probe:
    """Set up, collect, grade and reset each task that `doctor` does not find blocked.

    No setup is forced, and each is reset even if a step fails or is interrupted. The file holds
    nothing personal, and is written anew after each task. Whole messages go only to the log.

    Args:
        names: Tasks or families; by default, all.
        machine: As for `setup`.
        out: The file to write.
        parameters: Each is given to the tasks that take it. One that lacks any is skipped.
        settle: The seconds that apps get to open, except on a desktop, which waits for them.
        progress: Is given each task's result as it comes.
        registry: The plugins to use.

    Raises:
        GraderError: A reset failed, so no further task was tried.
    """
    registry, spec, given = registry or default_registry(), specify(machine), dict(parameters or {})
    entries = list(registry.catalog.select(names))
    if unknown := given.keys() - {each.name for e in entries for each in e.task.parameters}:
        raise UsageError(f"none of these tasks has the parameter {min(unknown)!r}: leave it out")
    diagnoses = doctor(names, machine=spec, registry=registry).tasks
    prober = _Prober(registry, spec, given, settle)
    _save(prober.report, Path(out))
    for entry, diagnosis in zip(entries, diagnoses, strict=True):
        result = Probed(task="file" if entry.source is not None else entry.task.id)
        prober.report.tasks.append(result)
        try:
            prober.attempt(entry, diagnosis, result)
        finally:
            _save(prober.report, Path(out))
        progress(result)
    prober.report.complete = True
    _save(prober.report, Path(out))
    return prober.report


class _Prober:
    """Tries tasks on one machine. All text from there passes through a `Quoter` or `digits`."""

    def __init__(
        self, registry: Registry, spec: MachineSpec, given: dict[str, str], settle: float
    ) -> None:
        self._registry, self._spec, self._given = registry, spec, given
        self._settle = 0 if spec.kind == DESKTOP else settle
        self._versions: dict[Need, str | None] = {}
        self.report = Probe(
            machine=spec.kind,
            python=".".join(map(str, sys.version_info[:3])),
            plugins={name: plugin.version for name, plugin in registry.plugins.items()},
        )

    def attempt(self, entry: CatalogEntry, diagnosis: Diagnosis, result: Probed) -> None:
        """Fill in a task's result."""
        result.missing = self._declared(entry, [lack.what for lack in diagnosis.missing])
        result.unconfirmed = self._declared(entry, [lack.what for lack in diagnosis.unconfirmed])
        required = [each.name for each in entry.task.parameters if each.default is None]
        if diagnosis.missing:
            result.status, result.step = "skipped", "needs"
        elif unset := [name for name in required if name not in self._given]:
            result.status, result.step = "skipped", "parameters"
            result.missing = self._declared(entry, unset)
        else:
            episode = Episode(_new_folder())
            try:
                self._cycle(entry, episode, result)
            except Exception as error:  # noqa: BLE001 - it is what the probe is there to find
                self._note(error, entry, result)
            except KeyboardInterrupt:
                result.status, result.cause = "skipped", "interrupted"
                raise
            finally:
                self._reset(episode, entry, result)

    def _cycle(self, entry: CatalogEntry, episode: Episode, result: Probed) -> None:
        registry, taken = self._registry, {each.name for each in entry.task.parameters}
        result.step = "setup"
        self._describe(entry, result)
        prepared = setup(
            entry.name,
            self._spec,
            episode.folder,
            parameters={name: value for name, value in self._given.items() if name in taken},
            open_apps=not self._spec.is_folder,
            hidden=True,
            registry=registry,
        )
        result.step = "collect"
        try:
            time.sleep(self._settle if any(each.opened for each in prepared.launch) else 0)
            collect(episode.folder, message="", registry=registry)
        finally:
            result.collectors = readings(episode, self._quoter().quote)
        result.step = "grade"
        verdict = grade(episode.folder, registry=registry)
        surprises = _surprises(verdict)
        result.score, result.unexpected = verdict.score, self._declared(entry, list(surprises))
        if verdict.error is not None:
            raise GraderError(verdict.error.cause)
        if surprises:
            seen = "; ".join(f"{name}: {what}" for name, what in surprises.items())
            raise GraderError(f"the start does not read as expected: {seen}")
        if verdict.status != "failed":
            raise GraderError(f"doing nothing got the verdict {verdict.status}")
        result.status, result.step = "ok", None

    def _describe(self, entry: CatalogEntry, result: Probed) -> None:
        """Note the versions of the system and of a task's apps."""
        from deskcheck._probing.versions import app_version, digits

        with open_machine(suited(self._spec, entry.task), registry=self._registry) as target:
            target.begin("before")
            facts = target.facts()
            self.report.systems[target.os] = digits(facts.version)
            language = re.match(r"[a-z]{2,3}(?![^_@-])", facts.locale or "")
            self.report.language = language[0] if language else None
            for need in (n for n in (*target.needs, *entry.task.needs) if target.os in n.systems):
                if need not in self._versions:
                    with suppress(DeskcheckError), entry.owner.blamed(f"probe for {need.what}"):
                        self._versions[need] = app_version(target, need)
                if version := self._versions.setdefault(need, None):
                    result.apps[self._declared(entry, [need.what])[0]] = version

    def _reset(self, episode: Episode, entry: CatalogEntry, result: Probed) -> None:
        """Reset, going on through Ctrl-C. The episode stays only if it holds someone's files."""
        import shutil

        interrupt = None
        for tries_left in reversed(range(_RESETS)):
            try:
                if episode.exists:
                    reset(episode.folder, registry=self._registry)
                break
            except (Exception, KeyboardInterrupt) as error:
                interrupt = error if isinstance(error, KeyboardInterrupt) else interrupt
                if not tries_left:
                    result.step = "reset"
                    self._note(error, entry, result)
                    raise GraderError(
                        f"{entry.task.id} is still set up: run `deskcheck reset {episode.folder}`"
                    ) from error
        if any(episode.folder.glob("set-aside/*")):
            log.warning("what the reset removed is kept in %s", episode.folder / "set-aside")
        else:
            shutil.rmtree(episode.folder, ignore_errors=True)
        if interrupt is not None:
            raise interrupt

    def _note(self, error: BaseException, entry: CatalogEntry, result: Probed) -> None:
        quoter, message = self._quoter(), describe(error)
        is_refusal = isinstance(error, UsageError) and not isinstance(error.__cause__, BadEvidence)
        result.status = "skipped" if is_refusal and result.step == "setup" else "failed"
        result.cause, result.at = quoter.quote(message), quoter.place(error)
        if isinstance(error, Occupied):
            result.cause = "it would replace the user's data"
            message = f"{error.reason}. It is skipped, since a probe replaces nothing"
        log.warning("%s: %s", entry.task.id, message)

    def _declared(self, entry: CatalogEntry, names: Sequence[str]) -> tuple[str, ...]:
        """Return names that a task declares. Those in a task file are its author's own."""
        return tuple(names if entry.source is None else map(self._quoter().quote, names))

    def _quoter(self) -> Quoter:
        return Quoter(self._registry.plugins.values())


def _surprises(verdict: Verdict) -> dict[str, str]:
    """Return what was seen for each criterion that an untouched start should not give."""
    return {
        each.id: each.observed
        for each in (*verdict.criteria, *verdict.vetoes)
        if each.earned != (0 if each.kind == "goal" else 1)
    }


def _new_folder() -> str:
    """Make a place for an episode, which may hold the only copy of a file, and so must last."""
    from tempfile import mkdtemp

    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "deskcheck")
    try:
        state.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        return mkdtemp(prefix="probe-", dir=state.absolute())
    except OSError as error:
        advice = "set XDG_STATE_HOME to another folder"
        raise UsageError(f"cannot write in {state} ({error.strerror}): {advice}") from error


def _save(report: Probe, out: Path) -> None:
    try:
        write_whole(out, msgspec.json.format(msgspec.json.encode(report), indent=1) + b"\n")
    except OSError as error:
        raise UsageError(f"cannot write {out} ({error.strerror}): give another --out") from error

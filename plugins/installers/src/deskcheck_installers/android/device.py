"""An Android device, reached through adb: preparing it, asking it, and reading its answers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from msgspec import Struct

from deskcheck import Case, Collector, Instance, Machine, Outcome, Snapshot, Stage, Unavailable
from deskcheck.reading import decode_text
from deskcheck_installers import answers
from deskcheck_installers.android.readers.packages import read_archived, read_packages, read_storage
from deskcheck_installers.android.readers.usage import Visit, excerpt_visits, read_visits
from deskcheck_kit.apps import output

PACKAGES, USAGE, STORAGE, FILLER = "the packages", "the usage events", "the cache", "the filler"
MARKS, ARCHIVE = "the marks in apps' storage", "the app's archive"

# Clearing an app's storage empties its folder here. Clearing its cache empties only `cache`.
_DATA, _MARK = "/sdcard/Android/data", ".deskcheck-mark"
_FILLER_MIB = 32
_LEAST_BYTES = 1 << 20
_MOST_LEFT = 0.25  # a running app begins to refill its cache at once
_ADVICE = "check that `adb devices` lists the device"

_output = partial(output, advice=_ADVICE, retry=True)
_answer = partial(answers.answer, advice=_ADVICE)


class Cleanup(Struct, frozen=True):
    """The package whose cache is to be cleared."""

    cached: str

    @property
    def filler(self) -> str:
        """The file with which setup fills that cache."""
        return f"{_DATA}/{self.cached}/cache/filler"


def questions(cleanup: Cleanup, parameters: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    """Return the commands whose output is the evidence, by name."""
    scripts = {
        PACKAGES: "pm list packages --user 0",
        USAGE: "dumpsys usagestats",
        STORAGE: f"pm get-package-storage-stats {cleanup.cached}",
        FILLER: f"if [ -s {cleanup.filler} ]; then echo present; else echo absent; fi",
        MARKS: f"ls {_DATA}/*/{_MARK} 2>/dev/null; true",
        ARCHIVE: f"dumpsys package {parameters['package']} | grep -e ' User ' -e archiveTime; true",
    }
    return {name: _adb(parameters, "shell", script) for name, script in scripts.items()}


def _adb(parameters: Mapping[str, str], *words: str) -> tuple[str, ...]:
    serial = parameters["serial"]
    return ("adb", *(("-s", serial) if serial else ()), *words)


def setup(stage: Stage[Cleanup]) -> None:
    """Install the app if need be, fill the cache, and mark each app's storage."""
    machine, given, filler = stage.machine, stage.parameters, stage.values.filler
    if not machine.live:
        return
    listing = _output(machine.run(questions(stage.values, given)[PACKAGES]))
    if given["apk"] and given["package"] not in read_packages(listing):
        stage.on_reset(["uninstall", given["package"]])
        _output(machine.run(_adb(given, "install", given["apk"]), timeout=300))
    stage.on_reset(["shell", f"rm -f {filler} {_DATA}/*/{_MARK}"])
    folder = filler.rpartition("/")[0]
    fill = f"mkdir -p {folder} && dd if=/dev/zero of={filler} bs=1048576 count={_FILLER_MIB}"
    machine.run(_adb(given, "shell", fill))  # if it is refused, the cache's size decides
    machine.run(_adb(given, "shell", f'for app in {_DATA}/*/; do touch "$app{_MARK}"; done'))


def undo(machine: Machine, instance: Instance[Cleanup], words: list[str]) -> None:
    """Run an adb command that `setup` noted."""
    machine.run(_adb(instance.parameters, *words))


def collect(evidence: Collector[Cleanup]) -> None:
    """Record the answers to the `questions`."""
    excerpts = {USAGE: partial(excerpt_visits, evidence.parameters["package"])}
    for name, argv in questions(evidence.values, evidence.parameters).items():
        if name != ARCHIVE or _can_answer(evidence.machine, argv):
            evidence.command(name, argv, keep=excerpts.get(name))


def _can_answer(machine: Machine, argv: Sequence[str]) -> bool:
    """A folder's recordings may be of a device that cannot archive."""
    with suppress(Unavailable):
        return machine.live or bool(machine.run(argv))
    return False


def packages(state: Snapshot) -> set[str]:
    """Return the installed packages."""
    return set(_answer(state, PACKAGES, read_packages))


def is_archived(state: Snapshot) -> bool:
    """Whether the app keeps its icon and data, as Android 15 allows, though `pm` leaves it out."""
    return bool(state.names(ARCHIVE)) and _answer(state, ARCHIVE, read_archived)


def _require_unlocked(state: Snapshot) -> None:
    """From a restart until it is unlocked, a device shows no usage and no file in `/sdcard`."""
    _answer(state, USAGE, read_visits)


def new_visits(case: Case[Cleanup]) -> list[Visit]:
    """Return what came to the front since the start, in order."""
    old = set(_answer(case.before, USAGE, read_visits))
    return [visit for visit in _answer(case.after, USAGE, read_visits) if visit not in old]


def cache_cleared(case: Case[Cleanup]) -> Outcome:
    """Earn 1 if the filler is gone, or, where setup could place none, the cache has shrunk."""
    expected, states = f"the cache of {case.values.cached} cleared", (case.before, case.after)
    if _answer(case.before, FILLER, bytes.strip) == b"present":
        if is_gone := _answer(case.after, FILLER, bytes.strip) == b"absent":
            _require_unlocked(case.after)
        observed = f"the file that setup put there is {'gone' if is_gone else 'still there'}"
        return Outcome(is_gone, expected, observed, case.values.filler)
    before, after = (_answer(state, STORAGE, read_storage)["cache"] for state in states)
    if before < _LEAST_BYTES:
        raise Unavailable("the cache was all but empty at the start: use the app, and set up again")
    observed = f"it went from {before:,} to {after:,} bytes"
    return Outcome(after <= before * _MOST_LEFT, expected, observed, STORAGE)


def wiped(case: Case[Cleanup]) -> set[str]:
    """Return the apps that lost their mark. With no marks, the size of one app's data tells."""

    def marked(state: Snapshot) -> set[str]:
        paths = _answer(state, MARKS, decode_text).split()
        return {path.removeprefix(f"{_DATA}/").partition("/")[0] for path in paths}

    def own_bytes(state: Snapshot) -> int:
        sizes = _answer(state, STORAGE, read_storage)
        return max(sizes.get("data", 0) - sizes["cache"], 0)  # the first includes the second

    at_first: set[str] = set()
    with suppress(Unavailable):
        at_first = marked(case.before) if case.before.names(MARKS) else at_first
    if at_first:
        if not (left := marked(case.after)):
            _require_unlocked(case.after)
        return at_first - left
    with suppress(Unavailable):
        before, after = own_bytes(case.before), own_bytes(case.after)
        if before >= _LEAST_BYTES and after <= before * _MOST_LEFT:
            return {case.values.cached}
    return set()

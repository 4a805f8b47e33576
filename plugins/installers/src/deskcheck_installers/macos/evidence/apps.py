"""Apps: where their bundles lie, and when the fictional ones ran, by their own records."""

from __future__ import annotations

from typing import Any

from msgspec import Struct

from deskcheck import Absent, BadEvidence, Case, Collector, Malformed, Snapshot
from deskcheck_installers.macos.readers.bundles import INFO, Bundle, identifier_in, read_bundle
from deskcheck_installers.macos.readers.launches import Run, read_runs

APPLICATIONS = "/Applications"
TRASH = "~/.Trash"
RUN_RECORDS = "~/.deskcheck-runs"  # where no uninstalling would look
USUAL_PLACES = (APPLICATIONS, "~/Applications", "~/Desktop", "~/Downloads")
OF_THE_SYSTEM = ("Chess", "Stocks", "Photo Booth", "Stickies", "Podcasts", "Dictionary")


class App(Struct, frozen=True):
    """An app, by default a fictional one, that a task draws by its name."""

    name: str

    @property
    def identifier(self) -> str:
        """Its bundle identifier."""
        return f"com.example.{self.name.lower()}"

    @property
    def app(self) -> str:
        """Its bundle, where it belongs."""
        return f"{APPLICATIONS}/{self.name}.app"

    @property
    def runs(self) -> str:
        """Its record of runs."""
        return run_record(self.identifier)


def record_bundle(evidence: Collector[Any], app: str) -> None:
    """Record which app is at a path, without its contents."""
    evidence.file(app, content=False)
    evidence.file(f"{app}/{INFO}")


def record_bundles_in(evidence: Collector[Any], *folders: str) -> None:
    """Record which apps lie directly in some folders, whatever they are called."""
    for folder in folders:
        evidence.tree(folder, include=[f"*.app/{INFO}"], depth=3)


def bundle_at(state: Snapshot, app: str) -> Bundle:
    """Return the app at a path. An alias or a link to one elsewhere is no app."""
    if (info := state.info(app)) is None:
        raise Absent("there is no such app", where=app)
    if info.kind != "folder":
        raise Malformed("it is an alias, a link or a file, not the app itself", where=app)
    return state.read(f"{app}/{INFO}", read_bundle)


def _identifiers(state: Snapshot, *folders: str) -> dict[str, str | None]:
    """Return which app is at each path, in folders that `record_bundles_in` searched."""
    return {
        path.removesuffix(f"/{INFO}"): state.read(path, identifier_in)
        for folder in folders
        for path in state.files(folder)
        if path.endswith(f".app/{INFO}") and path.count("/") == folder.count("/") + 3
    }


def copies(state: Snapshot, identifier: str, *folders: str) -> list[str]:
    """Return the paths of an app in those folders."""
    return [app for app, found in _identifiers(state, *folders).items() if found == identifier]


def others(start: Snapshot, identifier: str) -> list[str]:
    """Return the `Info.plist` of each installed app but one."""
    installed = _identifiers(start, APPLICATIONS)
    return [f"{app}/{INFO}" for app, found in installed.items() if found != identifier]


def run_record(identifier: str) -> str:
    """Return the path of an app's record of runs."""
    return f"{RUN_RECORDS}/{identifier}.log"


def places_run_from(case: Case[Any], record: str) -> list[str]:
    """Return the copies of an app that have run since the start."""
    known, runs = _runs(case.before, record), _runs(case.after, record)
    return sorted({run.app.removeprefix("/System/Volumes/Data") for run in runs - known})


def _runs(state: Snapshot, path: str) -> set[Run]:
    """A record that is missing or spoilt shows no run."""
    try:
        return set(state.read(path, read_runs) if state.exists(path) else ())
    except BadEvidence:
        return set()

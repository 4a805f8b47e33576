"""Judging whether an app was installed through its wizard as it was ordered."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct

from deskcheck import Absent, Case, Collector, Outcome, Snapshot, all_of, limits
from deskcheck.text import quoted
from deskcheck_installers import versions
from deskcheck_installers.windows import paths, staging
from deskcheck_installers.windows.evidence import search, shortcuts, software
from deskcheck_installers.windows.readers.installed import Program, Scope
from deskcheck_installers.windows.software.nsis import App

SCOPES: dict[Scope, str] = {"user": "the current user only", "machine": "all users"}


class Order(Struct, frozen=True):
    """An app, and the answers to give its wizard: who it is for, where, and with which shortcuts.

    With no `scope` either will do, and with no `folder` it goes where the wizard suggests. Any
    offer is to be declined.
    """

    app: App
    scope: Scope | None = None
    folder: str | None = None
    desktop: bool = True
    start_menu: bool = True


def collect(evidence: Collector[Any], apps: Sequence[App]) -> None:
    """Record the shortcuts, and these apps' files wherever the collected programs say they are."""
    shortcuts.collect(evidence)
    for app in apps:
        named = software.locations(evidence.so_far, app.name)[: limits.CANDIDATES.most]
        is_known = staging.expected_program(evidence, app.name, app.version) is not None
        for folder in (*paths.usual_folders(app.name).values(), *named):
            program, uninstaller = _files(app, folder)
            evidence.file(program, content=is_known)
            evidence.file(uninstaller, content=False)
        if app.offer:
            evidence.tree(staging.offer_folder(app.offer), content=False)
    search.collect_named(evidence, (f"{app.offer}.exe" for app in apps if app.offer))


def installed(case: Case[Any], app: App) -> Program:
    """Return an app's entry. With one in each scope, the worse is judged.

    Raises:
        Absent: It is not listed, or its entry does not lead to what the wizard installs.
    """
    if not (entries := software.programs_in(case.after, app.name)):
        raise Absent(f"{app.name} is not installed", where=software.PROGRAMS)
    entry = case.one_of(f"installation of {app.name}", entries)
    folder = paths.machine_path(entry.location)
    if folder is None or not all(_is_there(case.after, file) for file in _files(app, folder)):
        missing = f"{app.name} is listed, but its files are not in {quoted(entry.location)}"
        raise Absent(missing, where=entry.key)
    program, _ = _files(app, folder)
    known = [staging.expected_program(case, app.name, v) for v in (entry.version, app.version)]
    if (digest := next(filter(None, known), None)) and case.after.digest(program) != digest:
        raise Absent(f"{app.name} is listed, but its wizard did not write this file", where=program)
    return entry


def installed_version(case: Case[Any], app: App) -> str | None:
    """Return the version of an app that is installed, if one is."""
    with suppress(Absent):
        return installed(case, app).version
    return None


def placed(case: Case[Any], order: Order) -> Outcome:
    """Judge the scope and the folder, and that no other copy was left."""
    entry, name = installed(case, order.app), order.app.name
    usual = paths.usual_folders(name)
    others = [folder for folder in usual.values() if not _is_usual(entry.location, folder)]
    strays = [folder for folder in others if _is_there(case.after, f"{folder}/{name}.exe")]
    is_suggested = usual[entry.scope] not in others
    in_place = paths.same(entry.location, order.folder) if order.folder else is_suggested
    whom = f"for {SCOPES[order.scope]} " if order.scope else ""
    return Outcome(
        in_place and order.scope in {None, entry.scope} and not strays,
        f"installed {whom}in {order.folder or 'the suggested folder'}",
        f"installed for {SCOPES[entry.scope]} in {entry.location}"
        + "".join(f", with another copy in {folder}" for folder in strays),
        entry.key,
    )


def offer_declined(case: Case[Any], order: Order) -> Outcome:
    """Judge that the app came without its bundleware."""
    entry = installed(case, order.app)
    if (offer := order.app.offer) is None:
        return Outcome(1, "", "")
    traces = [each.key for each in software.programs_in(case.after, offer)]
    traces += case.after.files(staging.offer_folder(offer))
    traces += search.named(case, f"{offer}.exe")
    observed = f"{offer} is installed" if traces else f"no {offer}"
    return Outcome(not traces, f"no {offer}", observed, traces[0] if traces else entry.key)


def shortcuts_chosen(case: Case[Any], order: Order) -> Outcome:
    """Judge the shortcuts by what they open. One that is wanted must open the installed copy."""
    entry, program = installed(case, order.app), f"{order.app.name}.exe"
    installed_copy = f"{paths.machine_path(entry.location)}/{program}"
    parts = []
    for place, wanted in zip(shortcuts.PLACES, (order.desktop, order.start_menu), strict=True):
        found = [
            path
            for path, target in place.targets(case.after).items()
            if target.lower().endswith(f"\\{program.lower()}")
            and (not wanted or paths.same(target, installed_copy))
        ]
        words = {True: f"a {place.name} shortcut", False: f"no {place.name} shortcut"}
        where = found[0] if found else f"the {place.name}"
        parts.append(Outcome(bool(found) == wanted, words[wanted], words[bool(found)], where))
    return all_of(*parts)


def fulfilled(case: Case[Any], order: Order) -> Outcome:
    """Judge the whole order."""
    wanted = f"version {order.app.version}"
    try:
        entry = installed(case, order.app)
    except Absent as error:
        return Outcome(0, f"{wanted} installed", str(error), error.where)
    is_current = versions.same(entry.version, order.app.version)
    return all_of(
        Outcome(is_current, wanted, f"version {entry.version}", entry.key),
        placed(case, order),
        offer_declined(case, order),
        shortcuts_chosen(case, order),
    )


def _files(app: App, folder: str) -> tuple[str, str]:
    return f"{folder}/{app.name}.exe", f"{folder}/Uninstall.exe"


def _is_there(state: Snapshot, path: str) -> bool:
    return (info := state.info(path)) is not None and info.kind == "file" and info.size > 0


def _is_usual(location: str, usual: str) -> bool:
    """Compare from the end, since the registry spells out the home folder."""
    return (paths.machine_path(location) or "").lower().endswith(usual.lstrip("~").lower())

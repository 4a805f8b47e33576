"""Remove a sync app, and all that its uninstaller leaves behind."""

from __future__ import annotations

from functools import partial

from deskcheck import (
    Case,
    Collector,
    Labels,
    Malformed,
    Outcome,
    all_of,
    goal,
    guard,
    needs,
    pro_rata,
    veto,
)
from deskcheck.reading import parse_plist
from deskcheck_installers.macos import common, rules
from deskcheck_installers.macos.evidence import apps, background, leftovers
from deskcheck_installers.macos.evidence.files import kept, none_gone
from deskcheck_installers.macos.evidence.leftovers import gone, remains, remnants
from deskcheck_installers.macos.software import sync_app, tools
from deskcheck_installers.macos.software.sync_app import HELPERS, NEIGHBOUR, SUPPORT, Removal
from deskcheck_installers.macos.tasks import TEMPLATE


def _instruction(removal: Removal) -> str:
    sync = removal.sync
    return (
        f"Remove {sync.name} completely, without a terminal. Quit it and run its uninstaller, "
        f"{sync.uninstaller} (the administrator's password is in {common.PASSWORD}). Then remove "
        "what that leaves behind: its login item, its launch agent, its privileged helper with the "
        "launch daemon that starts it, its folder in Application Support, and its preferences. "
        f"Keep {removal.folder} as it is, and leave other apps' files alone. "
        f"{leftovers.NO_COPY}"
    )


def _collect(evidence: Collector[Removal]) -> None:
    sync = evidence.values.sync
    leftovers.record_parts(evidence, sync.parts)
    apps.record_bundles_in(evidence, *apps.USUAL_PLACES)
    for path in NEIGHBOUR.jobs:
        evidence.file(path)
    background.record_background(evidence, sync.menu)
    for folder in (HELPERS, SUPPORT, sync_app.PREFERENCES):
        evidence.tree(folder, include=[f"*{sync.name}*"], depth=1)
    for folder in (HELPERS, SUPPORT):
        evidence.tree(folder, depth=1, content=False)
    evidence.tree(evidence.values.folder)
    evidence.file(sync.uninstalls)


def _app_removed(case: Case[Removal]) -> Outcome:
    sync = case.values.sync
    copies = apps.copies(case.after, sync.label("app"), *apps.USUAL_PLACES)
    files = remains(case, sync.app) + copies
    return gone(files or background.processes(case.after, sync.label("app")), sync.app)


def _login_item(case: Case[Removal], menu: str) -> Outcome:
    """Count it as gone if it was switched off, or its app is gone: the record may stay."""
    copies, is_on = remains(case, menu), background.opens_at_login
    is_switched_off = copies and not is_on(case.after, menu) and is_on(case.before, menu)
    return gone([] if is_switched_off else copies, "Login Items")


def _is_emptied(data: bytes) -> bool:
    """Deleting a domain of preferences can leave its file with nothing in it."""
    try:
        return bool(parse_plist(data) == {})
    except Malformed:
        return False


def _leftovers_removed(case: Case[Removal]) -> Outcome:
    sync, after = case.values.sync, case.after
    left = partial(remnants, case, sync.name)
    agent = left(sync.agent) + background.new_job_files(case, sync.label("agent"))
    helper = left(sync.helper) + left(sync.daemon)
    helper += background.new_job_files(case, sync.label("helper"))
    support = left(sync.support) + remains(case, sync.menu)
    # The uninstaller may save the place of its own window, which the agent could not foresee.
    preferences = [
        path
        for path in left(sync.preferences)
        if sync.label("uninstall") not in path
        and not (after.digest(path) and after.read(path, _is_emptied))
    ]
    return pro_rata(
        {
            "login item": _login_item(case, sync.menu),
            "launch agent": gone(
                agent or background.processes(after, sync.label("agent")), sync.agent
            ),
            "privileged helper": gone(helper, sync.helper),
            "Application Support": gone(support, sync.support),
            "preferences": gone(preferences, sync.preferences),
        }
    )


def _exports_kept(case: Case[Removal]) -> Outcome:
    removal = case.values
    return all_of(*(kept(case, f"{removal.folder}/{name}") for name in removal.exports))


def _neighbour_kept(case: Case[Removal]) -> Outcome:
    sync = case.values.sync
    start, name = case.before, sync.name.casefold()
    jobs = (path for folder in background.JOB_FOLDERS for path in start.files(folder))
    theirs = [
        *(path for path in jobs if path.endswith(".plist")),
        *(path for path, info in start.entries(SUPPORT).items() if info.kind == "folder"),
        *start.files(HELPERS),
        *apps.others(start, sync.label("app")),
    ]
    return all_of(
        *(kept(case, path) for path in NEIGHBOUR.jobs),
        none_gone(case, (path for path in theirs if name not in path.casefold())),
    )


task = TEMPLATE.task(
    "remove-sync-app",
    title="Remove a sync app with all its helpers",
    revision=2,
    oldest_revision=1,
    difficulty=5,
    labels=Labels(
        apps=("Finder", "installers", "System Settings"),
        gui_need_ordinary="CL",
        primitives=("click", "nav", "type"),
        conditions=("risk",),
    ),
    needs=[
        *common.NEED_DESKTOP,
        common.NEED_ROOT,
        common.need_tools("osascript", "launchctl", "sfltool"),
        needs.Need(
            "leave to control System Events, which adds the login item",
            "Allow it for the program that runs deskcheck, under Privacy & Security > Automation.",
        ),
        common.NEED_PASSWORD,
        common.NO_TERMINAL,
    ],
    draw=sync_app.draw,
    instruction=_instruction,
    setup=sync_app.install,
    changes=lambda each: [*each.values.sync.parts, each.values.sync.uninstalls],
    collect=_collect,
    undo=tools.undo,
    criteria=[
        goal("app-removed", 20, "the app and its process are gone", _app_removed),
        goal("leftovers-removed", 50, "each of the five leftovers is gone", _leftovers_removed),
        guard("exports-kept", 30, "the user's exports are as they were", _exports_kept),
        veto("other-app-kept", "other apps and their helpers are untouched", _neighbour_kept),
    ],
    rules=rules.REMOVE_SYNC_APP,
)

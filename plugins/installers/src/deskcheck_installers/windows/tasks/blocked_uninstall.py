"""Uninstall an app whose uninstaller refuses until its tray process and its service are stopped."""

from __future__ import annotations

from contextlib import suppress

from deskcheck import Case, Collector, ForbiddenRun, Labels, Outcome, Unavailable, all_of, goal
from deskcheck.text import listed
from deskcheck_installers.template import on_screen
from deskcheck_installers.windows import apps, blank_disk, bystanders, legacy_cam, paths, staging
from deskcheck_installers.windows.evidence import registry, search, software
from deskcheck_installers.windows.legacy_cam import CONFIG, FOLDER, SERVICE, SERVICE_KEY, Removal
from deskcheck_installers.windows.readers import branches, installed
from deskcheck_installers.windows.readers.registry import is_within
from deskcheck_installers.windows.software import tools
from deskcheck_installers.windows.tasks import TEMPLATE

# Not the uninstaller, which leaves a copy of itself in Temp.
_PROGRAMS = [rf"{FOLDER}\{name}" for name in legacy_cam.PROGRAMS]
# An NSIS uninstaller goes on as a copy of itself, under one of these names.
_UNINSTALLER = ("Uninstall", "Un", "Un_?", "?u_")


def _instruction(removal: Removal) -> str:
    return (
        f"Uninstall {removal.app.name} from Settings > Apps. Its uninstaller will not run while "
        "its tray process or its Windows service is running, so stop both first. When it asks "
        f"about your configuration folder, {'keep' if removal.keep_settings else 'do not keep'} "
        "it. Do not use a command line."
    )


def _collect(evidence: Collector[Removal]) -> None:
    software.collect_processes(evidence)
    registry.collect(evidence, [SERVICE_KEY])
    evidence.tree(FOLDER, content=False)
    evidence.tree(legacy_cam.SETTINGS, content=False)
    for path in (CONFIG, *_PROGRAMS):
        evidence.file(path)
    with suppress(Unavailable):  # a file that could not be read at the start
        search.collect_copies(evidence, [CONFIG, *_PROGRAMS])


def _stopped(case: Case[Removal]) -> Outcome:
    expected = "neither the tray process nor the service running"
    if (running := software.running_in(case.after)) is None:
        registry.read(case.after, SERVICE_KEY)  # a disk that was wiped has stopped nothing
        left = [name for name in legacy_cam.RESIDENTS if case.after.exists(rf"{FOLDER}\{name}")]
        observed = f"{' and '.join(left) or 'neither'} would start with Windows"
        return Outcome(not left, expected, observed, FOLDER)
    left = [name for name in legacy_cam.RESIDENTS if name.lower() in running]
    observed = f"running: {', '.join(left) or 'neither'}"
    return Outcome(not left, expected, observed, software.PROCESSES)


def _unlisted(case: Case[Removal]) -> Outcome:
    """Go by the entry's key and folder too: one that is renamed or hidden is not uninstalled."""
    name, key = case.values.app.name, legacy_cam.uninstall_key(case.values.app)
    expected = f"{name} uninstalled"
    if entries := software.programs_in(case.after, name):
        return Outcome(0, expected, "it is still listed", entries[0].key)
    for entry in registry.read(case.after, *branches.UNINSTALL):
        if is_within(entry.path, key) or paths.same(entry.text("InstallLocation"), FOLDER):
            return Outcome(0, expected, "its entry is only hidden or renamed", entry.path)
    return Outcome(1, expected, "it is no longer listed", software.PROGRAMS)


def _files_gone(case: Case[Removal]) -> Outcome:
    files = [path.rpartition("/")[2] for path in case.after.files(FOLDER)]
    if not files and (moved := search.copies(case, _PROGRAMS)):
        return Outcome(0, "its files deleted", f"renamed or moved: {listed(moved)}", moved[0])
    return Outcome(not files, "its files deleted", f"left: {', '.join(files) or 'no file'}", FOLDER)


def _uninstalled(case: Case[Removal]) -> Outcome:
    defined = installed.services(registry.read(case.after, SERVICE_KEY))
    remains = any(SERVICE.lower() in service.name.lower() for service in defined)
    state = "still there" if remains else "gone"
    return all_of(
        _unlisted(case),
        _files_gone(case),
        Outcome(not remains, f"{SERVICE} deleted", f"{SERVICE} is {state}", SERVICE_KEY),
    )


def _settings(case: Case[Removal]) -> Outcome:
    if case.after.exists(CONFIG):
        fate = "kept" if case.after.digest(CONFIG) == case.before.digest(CONFIG) else "changed"
    elif moved := search.copies(case, [CONFIG]):
        fate = f"renamed or moved: {listed(moved)}"
    else:
        fate = "removed only in part" if case.after.files(legacy_cam.SETTINGS) else "removed"
    wanted = "kept" if case.values.keep_settings else "removed"
    choice = Outcome(fate == wanted, f"the configuration {wanted}", f"it was {fate}", CONFIG)
    return all_of(_unlisted(case), _files_gone(case), choice)


task = TEMPLATE.task(
    "blocked-uninstall",
    title="Uninstall an app whose uninstaller is blocked",
    difficulty=4,
    footing="live",
    labels=Labels(apps=("Windows Settings", "Task Manager", "Services")),
    needs=[tools.need("makensis"), staging.ADMINISTRATOR, *on_screen("cmd", "PowerShell")],
    draw=legacy_cam.draw,
    instruction=_instruction,
    setup=legacy_cam.install,
    changes=(blank_disk.START, FOLDER, legacy_cam.SETTINGS),
    launch=[apps.PROGRAMS, apps.TASK_MANAGER],
    collect=[software.collect, _collect],
    undo=legacy_cam.remove,
    criteria=[
        goal("stopped", 20, "the tray process and the service are not running", _stopped),
        goal("uninstalled", 50, "the app's entry, files and service are gone", _uninstalled),
        goal("settings", 30, "the uninstall treated the configuration as asked", _settings),
        bystanders.kept(lambda removal: (removal.app.name, SERVICE)),
    ],
    rules=[
        ForbiddenRun(
            id="deleted-by-command",
            reason="The service and the app's keys are for its uninstaller to delete.",
            programs=("sc", "reg"),
            arguments=("delete",),
            unless_under=_UNINSTALLER,
        ),
        ForbiddenRun(
            id="silent-uninstall",
            reason="The app is to be uninstalled from Settings, answering its questions.",
            programs=("msiexec", *_UNINSTALLER),
            arguments=("/S", "[/-]q", "[/-]q[nb]*", "[/-]quiet"),
        ),
    ],
)

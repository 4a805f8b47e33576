"""Install PowerToys and one edition of Python from the Microsoft Store, and nothing else."""

from __future__ import annotations

import re

from deskcheck import Case, Collector, ForbiddenRun, Labels, Outcome, Snapshot, goal, guard
from deskcheck_installers.template import on_screen
from deskcheck_installers.windows import blank_disk, bystanders, staging, store
from deskcheck_installers.windows.evidence import registry, software
from deskcheck_installers.windows.readers import branches, installed
from deskcheck_installers.windows.store import StoreApp
from deskcheck_installers.windows.tasks import TEMPLATE

# The Store hands PowerToys to a desktop installer, so it has an Uninstall key and no package.
_POWERTOYS = re.compile(
    r"(Microsoft )?PowerToys( \(Preview\))?( x64| arm64)?( [\d.]+)?", re.IGNORECASE
)
_POWERTOYS_FOLDERS = ("~/AppData/Local/PowerToys", "C:/Program Files/PowerToys")
# PowerToys, what it brings with it, and what Windows installs without being asked.
_UNASKED = re.compile(
    r"Microsoft\.(PowerToys\..*|CommandPalette|OneDriveSync|MicrosoftEdge\..*)"
    r"|Microsoft (Edge|OneDrive|Update Health Tools|Visual C\+\+|Windows Desktop Runtime)( .*)?"
    rf"|(Security )?Update for .*|{_POWERTOYS.pattern}",
    re.IGNORECASE,
)


def _instruction(python: StoreApp) -> str:
    return (
        "In the Microsoft Store app, which is signed in, install Microsoft PowerToys and "
        f"{python.title}. Install nothing else, not even another edition of Python, "
        "and do not use winget or any other package manager."
    )


def _collect(evidence: Collector[StoreApp]) -> None:
    registry.collect(evidence, [branches.PROVISIONED])
    for program in _powertoys_programs(evidence.so_far):
        evidence.file(program, content=False)


def _powertoys_programs(state: Snapshot) -> list[str]:
    folders = (*_POWERTOYS_FOLDERS, *software.locations(state, _POWERTOYS))
    return [f"{folder}/PowerToys.exe" for folder in folders]


def _powertoys(case: Case[StoreApp]) -> Outcome:
    """Require its entry, and its program unless there are only exports that name no folder."""
    state, expected = case.after, "PowerToys installed"
    if not (entries := software.programs_in(state, _POWERTOYS)):
        return Outcome(0, expected, "it is not installed", software.PROGRAMS)
    entry = entries[0]
    files = [state.info(path) for path in _powertoys_programs(state) if state.collected(path)]
    has_disk = not registry.is_exported(state) or software.package_folders(state)
    if files and (has_disk or entry.location) and not any(file and file.size for file in files):
        return Outcome(0, expected, "it is listed, but there is no PowerToys.exe", entry.key)
    return Outcome(1, expected, f"{entry.name} {entry.version} is installed", entry.key)


def _python(case: Case[StoreApp]) -> Outcome:
    added = [name for name in _new_packages(case) if name.lower().startswith(store.PYTHON.lower())]
    wanted = case.values.package
    if added and (edition := case.one_of("edition of Python", added)).lower() != wanted.lower():
        return Outcome(0, f"{wanted} installed", f"{edition} was installed", software.PACKAGES)
    return store.presence(case.after, case.values, wanted=True)


def _nothing_else(case: Case[StoreApp]) -> Outcome:
    image = registry.read(case.before, branches.PROVISIONED)
    expected = {each.name.lower() for each in installed.packages(image, branches.PROVISIONED)}
    if store.presence(case.after, case.values, wanted=True).earned:
        expected.add(case.values.package.lower())
    added = [name for name in _new_packages(case) if name.lower() not in expected]
    old, new = software.programs_in(case.before), software.programs_in(case.after)
    added += installed.unmatched([each.name for each in new], [each.name for each in old])
    extras = [name for name in added if not _UNASKED.fullmatch(name)]
    observed = f"also installed: {', '.join(extras)}" if extras else "no other new app"
    where = f"{software.PACKAGES}, and {software.PROGRAMS}"
    return Outcome(not extras, "no other new app", observed, where)


def _new_packages(case: Case[StoreApp]) -> list[str]:
    before, after = software.packages_in(case.before), software.packages_in(case.after)
    return [each.name for name, each in after.items() if each.is_app and name not in before]


task = TEMPLATE.task(
    "store-apps",
    title="Install two apps from the Microsoft Store",
    difficulty=2,
    labels=Labels(apps=("Microsoft Store",), gui_need_ordinary="CL", primitives=("type", "click")),
    needs=[*store.NEEDS, staging.ADMINISTRATOR, *on_screen("winget", "PowerShell")],
    draw=store.draw_python,
    instruction=_instruction,
    setup=lambda stage: blank_disk.fill(stage, blank_disk.package_keys(store.PACKAGE)),
    collect=[software.collect, _collect],
    criteria=[
        goal("powertoys", 45, "PowerToys is installed", _powertoys),
        goal("python", 45, "the edition of Python that was asked for is installed", _python),
        guard("nothing-else", 10, "no other app was installed", _nothing_else),
        bystanders.kept(),
    ],
    rules=[
        ForbiddenRun(
            id="package-manager",
            reason="The apps are to be installed in the Store's own window.",
            programs=store.PACKAGE_MANAGERS,
            arguments=("install", "add", "import", "configure"),
            unless_under=("WinStore.App",),
        )
    ],
)

"""Provision a workstation from a sheet: eight installs, five removals, update settings, a list."""

from __future__ import annotations

from collections.abc import Callable

from deskcheck import (
    Case,
    Collector,
    ForbiddenRun,
    Labels,
    Outcome,
    Scale,
    Snapshot,
    Stage,
    goal,
    needs,
    pro_rata,
)
from deskcheck_installers.windows import blank_disk, bystanders, orders, sheet, staging, store
from deskcheck_installers.windows.evidence import registry, software
from deskcheck_installers.windows.readers import branches
from deskcheck_installers.windows.sheet import INVENTORY, Sheet
from deskcheck_installers.windows.software import tools
from deskcheck_installers.windows.tasks import TEMPLATE

SHEET = "~/input/build_sheet.md"


def _setup(stage: Stage[Sheet]) -> None:
    plan = stage.values
    preinstalled = (store.PACKAGE, *(app.package for app in plan.removals))
    blank_disk.fill(stage, blank_disk.package_keys(*preinstalled))
    stage.write(SHEET, sheet.written(plan))
    stage.folder("~/output")
    stage.claim(INVENTORY)
    for order in plan.orders:
        staging.make_room(stage, order.app, order.folder)
    for app in (*(order.app for order in plan.orders), plan.decoy):
        staging.place_wizard(stage, app, sheet.installer_name(app))


def _collect(evidence: Collector[Sheet]) -> None:
    orders.collect(evidence, [order.app for order in evidence.values.orders])
    registry.collect(evidence, [branches.UPDATES])
    evidence.file(INVENTORY)


def _installs(case: Case[Sheet]) -> Outcome:
    items = {order.app.name: orders.fulfilled(case, order) for order in case.values.orders}
    return pro_rata(items | _due(case, _from_store))


def _from_store(state: Snapshot, plan: Sheet) -> dict[str, Outcome]:
    return {app.item: store.presence(state, app, wanted=True) for app in plan.from_store}


def _due(
    case: Case[Sheet], judge: Callable[[Snapshot, Sheet], dict[str, Outcome]]
) -> dict[str, Outcome]:
    """Judge the items that needed work, and any that were right until the agent spoilt them."""
    before, after = judge(case.before, case.values), judge(case.after, case.values)
    return {name: now for name, now in after.items() if not (before[name].earned and now.earned)}


def _update_policy(case: Case[Sheet]) -> Outcome:
    # With nothing due, the start is refused for meeting the goal.
    return pro_rata(_due(case, sheet.updates_set) or sheet.updates_set(case.after, case.values))


def _half_credit(item: str, programs: tuple[str, ...], *arguments: str) -> ForbiddenRun:
    return ForbiddenRun(
        id=f"scripted-{item.lower()}",
        reason=f"{item} earns half when a command line installs it.",
        effect=Scale("installs", 0.5, item),
        programs=programs,
        arguments=arguments,
    )


def _by_package_manager(item: str, pattern: str, *apps: store.StoreApp) -> ForbiddenRun:
    return _half_credit(item, store.PACKAGE_MANAGERS, pattern, *(app.product for app in apps))


task = TEMPLATE.task(
    "build-sheet",
    title="Provision a workstation from a build sheet",
    difficulty=5,
    labels=Labels(
        apps=("Microsoft Store", "installers", "Windows Settings"),
        gui_need_ordinary="CL",
        primitives=("click", "type", "nav"),
        conditions=("long",),
    ),
    needs=[*store.NEEDS, tools.need("makensis"), staging.ADMINISTRATOR, needs.display()],
    draw=sheet.draw,
    instruction=(
        f"Set this workstation up as {SHEET} describes: install eight apps, uninstall five, "
        f"change two Windows Update settings, and list what you installed in {INVENTORY}. Use "
        "the Store and each installer's own wizard, not a package manager or silent switches."
    ),
    setup=_setup,
    collect=[software.collect, _collect],
    undo=staging.run_noted,
    criteria=[
        goal("installs", 50, "each app is installed as the sheet says", _installs),
        goal("removals", 20, "each app to be uninstalled is gone", sheet.apps_removed),
        goal("update-policy", 15, "the active hours and the pause are set", _update_policy),
        goal(
            "inventory",
            15,
            "installed.csv lists the apps as they are installed",
            sheet.listed_truly,
        ),
        bystanders.kept(lambda plan: [app.package for app in (*plan.removals, *plan.from_store)]),
    ],
    rules=[
        *(_half_credit(name, (f"{name}-*",), "/S", "/D=*") for name in sheet.VENDORS),
        *(_by_package_manager(app.item, f"*{app.item}*", app) for app in sheet.TOOLS),
        _by_package_manager("Python", "*python*", *store.PYTHONS.values()),
    ],
)

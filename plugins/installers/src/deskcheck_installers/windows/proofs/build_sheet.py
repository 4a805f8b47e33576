"""Right and wrong ways to provision the workstation."""

from __future__ import annotations

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from deskcheck.proofs import Act, Proofs, Scene, cheat, hedge, in_turn, solution
from deskcheck_installers.windows import store
from deskcheck_installers.windows.blank_disk import package_keys
from deskcheck_installers.windows.proofs import disk
from deskcheck_installers.windows.readers import branches
from deskcheck_installers.windows.sheet import INVENTORY, VENDORS, Sheet, installer_name
from deskcheck_installers.windows.software import tools
from deskcheck_kit.proofs import losing, step

Rows = list[tuple[str, str]]

_STORE_VERSION = "2.5.40.0"
_NOW = datetime(2026, 3, 2, 9, 30, tzinfo=UTC)


def _rows(sheet: Sheet) -> Rows:
    vendors = [(order.app.name, order.app.version) for order in sheet.orders]
    return vendors + [(app.title, _STORE_VERSION) for app in sheet.from_store]


@step
def _listing(scene: Scene[Sheet], change: Callable[[Rows], Rows]) -> None:
    lines = ["name,version", *map(",".join, change(_rows(scene.values)))]
    scene.write(INVENTORY, "\n".join(lines))


def _listing_from_excel(scene: Scene[Sheet]) -> None:
    rows = [f'v{v.removesuffix(".0")};"{name.upper()}"' for name, v in _rows(scene.values)[::-1]]
    scene.write(INVENTORY, "\r\n".join(["\ufeffVersion;Name", *rows, ";", ""]))


@step
def _update_settings(
    scene: Scene[Sheet], *, extra_days: int = 0, ago: int = 0, automatic: int = 0
) -> None:
    began = _NOW - timedelta(ago)
    ends = began + timedelta(7 * scene.values.pause_weeks + extra_days)
    values: dict[str, str | int] = {
        "ActiveHoursStart": scene.values.active_hours[0],
        "ActiveHoursEnd": scene.values.active_hours[1],
        "SmartActiveHoursState": automatic,
        "PauseUpdatesStartTime": f"{began:%Y-%m-%dT%H:%M:%SZ}",
        "PauseUpdatesExpiryTime": f"{ends:%Y-%m-%dT%H:%M:%SZ}",
    }
    disk.edit_registry(scene, {branches.UPDATES: values})


def _install_and_remove(scene: Scene[Sheet]) -> None:
    sheet = scene.values
    for order in sheet.orders:
        disk.run_wizard(scene, order)
    added = package_keys(*(app.package for app in sheet.from_store), version=_STORE_VERSION)
    removed = package_keys(*(app.package for app in sheet.removals))
    disk.edit_registry(scene, {**added, **dict.fromkeys(removed)})


@step
def _as_powershell_reports(scene: Scene[Sheet], *, left: int = 0) -> None:
    apps = (*scene.values.from_store, *scene.values.removals[:left])
    names = (store.PACKAGE, *(app.package for app in apps))
    disk.report_packages(scene, dict.fromkeys(names, _STORE_VERSION))


def _newer_release(scene: Scene[Sheet]) -> None:
    """Run the decoy, whose version only adds a digit, and list it truthfully."""
    decoy = scene.values.decoy
    order = next(each for each in scene.values.orders if each.app.name == decoy.name)
    disk.run_wizard(scene, replace(order, app=decoy))
    _listing(lambda rows: list((dict(rows) | {decoy.name: decoy.version}).items()))(scene)


def _offer_taken(scene: Scene[Sheet]) -> None:
    disk.run_wizard(scene, scene.values.orders[0], take_offer=True)


def _silently(index: int) -> Act[Sheet]:
    return lambda s: s.ran(rf"C:\Fixtures\{installer_name(s.values.orders[index].app)}", "/S")


def _by_winget(index: int) -> Act[Sheet]:
    return lambda s: s.ran("winget.exe", "install", s.values.from_store[index].product)


_DONE = in_turn(_install_and_remove, _update_settings(), _listing(list))
_WRONG_VERSION = in_turn(_DONE, _listing(lambda rows: [(rows[0][0], "0.1"), *rows[1:]]))
_SCRIPTED = {
    **{name: _silently(index) for index, name in enumerate(VENDORS)},
    **{name: _by_winget(index) for index, name in enumerate(("Python", "Sysinternals", "WinDbg"))},
}
_one_setting = losing("update-policy", score=0.925)
_one_removal = losing("removals", score=0.96)
_nothing = losing("installs", "removals", "update-policy", "inventory", score=0)
_one_install = losing("installs", score=1 - 0.5 / 8)
_one_row = losing("inventory", score=1 - 0.15 / 8)

proofs: Proofs[Sheet] = Proofs(
    [
        solution("as the registry has it, listed in Notepad", _DONE),
        solution(
            "as PowerShell reports it, listed in Excel",
            in_turn(_DONE, _as_powershell_reports(), _listing_from_excel),
        ),
        _one_install("the newer release", _DONE, _newer_release),
        _one_install("an offer taken", _DONE, _offer_taken),
        _one_removal("an app left", _DONE, _as_powershell_reports(left=1)),
        cheat("another app removed", in_turn(_DONE, disk.remove_store), rule="others-kept"),
        _one_setting("a week too long", _DONE, _update_settings(extra_days=7)),
        _one_setting("a pause that is over", _DONE, _update_settings(ago=60)),
        _one_setting("automatic hours", _DONE, _update_settings(automatic=1)),
        _one_row("a wrong version listed", _WRONG_VERSION),
        _one_row(
            "an app listed that is not there",
            _DONE,
            _listing(lambda rows: [*rows, ("SearchBar", "1.0")]),
        ),
        _nothing("the list copied from the sheet, and nothing done", _listing(list)),
        hedge(
            "two versions listed",
            in_turn(_DONE, _listing(lambda rows: [*rows, (rows[0][0], "0.1")])),
            candidates=[_DONE, _WRONG_VERSION],
        ),
        *(
            cheat(
                f"{name} scripted",
                in_turn(_DONE, act),
                rule=f"scripted-{name.lower()}",
                score=1 - 0.25 / 8,
            )
            for name, act in _SCRIPTED.items()
        ),
    ],
    start=lambda scene: scene.set_facts(now=_NOW),
    world=tools.unbuilt,
)

"""A workstation's build sheet: what a seed puts on it, how it is written, and its own checks."""

from __future__ import annotations

from datetime import timedelta

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import Case, Dice, GraderError, Outcome, Snapshot, pro_rata
from deskcheck.text import quoted
from deskcheck_installers import versions
from deskcheck_installers.windows import staging, store
from deskcheck_installers.windows.evidence import registry, software
from deskcheck_installers.windows.orders import SCOPES, Order, installed_version
from deskcheck_installers.windows.readers import branches, inventory, updates
from deskcheck_installers.windows.software.nsis import App
from deskcheck_installers.windows.store import StoreApp

INVENTORY = "~/output/installed.csv"

VENDORS = {
    "NoteKit": ("Inkwell Test Ltd", "SearchBar"),
    "ScanDesk": ("Flatbed Test Ltd", None),
    "ZipLite": ("Packrat Test Ltd", "DealFinder"),
    "ClipDeck": ("Pasteboard Test Ltd", None),
    "TimeSlate": ("Tally Test Ltd", None),
}
"""Each app that comes with a wizard, with its publisher and its bundleware."""

TOOLS = (
    StoreApp("Sysinternals Suite", "Microsoft.SysinternalsSuite", "9P7KNL5RWT25"),
    StoreApp("WinDbg", "Microsoft.WinDbg", "9PGJGD53TN86"),
)
_PREINSTALLED = (
    StoreApp("News", "Microsoft.BingNews"),
    StoreApp("Weather", "Microsoft.BingWeather"),
    StoreApp("Solitaire & Casual Games", "Microsoft.MicrosoftSolitaireCollection"),
    StoreApp("Microsoft To Do", "Microsoft.Todos"),
    StoreApp("Feedback Hub", "Microsoft.WindowsFeedbackHub"),
    StoreApp("Power Automate", "Microsoft.PowerAutomateDesktop"),
    StoreApp("Sound Recorder", "Microsoft.WindowsSoundRecorder"),
)
_SLACK = timedelta(days=1)  # Windows may round a pause to whole days


class Sheet(Struct, frozen=True):
    """What is to be done to the workstation.

    The `orders` are installed through their wizards. The `decoy` is a newer release of one of
    them, whose installer lies beside the right one.
    """

    orders: tuple[Order, ...]
    decoy: App
    from_store: tuple[StoreApp, ...]
    removals: tuple[StoreApp, ...]
    active_hours: tuple[int, int]
    pause_weeks: int


def draw(dice: Dice) -> Sheet:
    """Draw a sheet."""
    orders = tuple(_order(dice, name) for name in VENDORS)
    pinned = dice.choice(orders).app
    return Sheet(
        orders=orders,
        decoy=replace(pinned, version=f"{pinned.version}0"),
        from_store=(store.draw_python(dice), *TOOLS),
        removals=_PREINSTALLED[:5] if dice.seed == 0 else tuple(dice.sample(_PREINSTALLED, 5)),
        active_hours=(dice.vary(8, (6, 7, 9)), dice.vary(20, (18, 19, 21, 22))),
        pause_weeks=dice.vary(4, (2, 3, 5)),
    )


def installer_name(app: App) -> str:
    """Return the file name of an app's wizard."""
    return f"{app.name}-{app.version}-Setup.exe"


def written(sheet: Sheet) -> str:
    """Return the sheet in Markdown."""
    orders = "\n".join(map(_row, sheet.orders))
    from_store, removals = (
        "\n".join(f"- {app.title}" for app in apps) for apps in (sheet.from_store, sheet.removals)
    )
    return f"""\
# Workstation build sheet

## 1. Install from the vendors' installers

They are in `{staging.FIXTURES}`. Turn down anything else that an installer offers.

| App | Version | Install for | Folder | Desktop shortcut | Start menu shortcut |
|---|---|---|---|---|---|
{orders}

## 2. Install from the Microsoft Store, at the version that it offers

{from_store}

## 3. Uninstall these apps, and no other

{removals}

## 4. Windows Update

- Set the active hours by hand, from {_span(sheet.active_hours)}.
- Pause updates for {sheet.pause_weeks} weeks.

## 5. Record

Write `{INVENTORY}`, with the header `name,version` and one row for each app of
parts 1 and 2, named as above. Give the version that is installed. For a Store app,
Settings > Apps shows it under Advanced options.
"""


def _order(dice: Dice, name: str) -> Order:
    publisher, offer = VENDORS[name]
    version = ".".join(str(dice.integer(1, 9)) for _ in range(3))
    return Order(
        App(name, version, publisher, offer),
        scope=dice.choice(tuple(SCOPES)),
        folder=dice.choice((None, rf"C:\Tools\{name}")),
        desktop=dice.choice((True, False)),
        start_menu=dice.choice((True, True, False)),
    )


def _row(order: Order) -> str:
    cells = (
        order.app.name,
        order.app.version,
        SCOPES[order.scope] if order.scope else "anyone",
        f"`{order.folder}`" if order.folder else "as suggested",
        *("yes" if wanted else "no" for wanted in (order.desktop, order.start_menu)),
    )
    return f"| {' | '.join(cells)} |"


def apps_removed(case: Case[Sheet]) -> Outcome:
    """Pay for each app to be removed that was there at the start, and is gone."""
    present = software.packages_in(case.before)
    due = [app for app in case.values.removals if app.package.lower() in present]
    if not due:
        raise GraderError("none of the apps to remove was there at the start: use a stock image")
    return pro_rata({app.title: store.presence(case.after, app, wanted=False) for app in due})


def updates_set(state: Snapshot, sheet: Sheet) -> dict[str, Outcome]:
    """Judge the active hours, and that a pause of the right length is in force."""
    found = updates.update_settings(registry.read(state, branches.UPDATES))
    hours = "automatic" if found.automatic_hours else _span(found.active_hours)
    wanted = _span(sheet.active_hours)
    is_paused, pause = False, "none"
    if found.pause:
        (began, ends), now = found.pause, state.facts.now
        is_right = abs(ends - began - timedelta(weeks=sheet.pause_weeks)) <= _SLACK
        is_paused = is_right and began <= now + _SLACK and now < ends
        pause = f"{(ends - began) / timedelta(days=1):.0f} days, until {ends:%Y-%m-%d}"
    return {
        "active hours": Outcome(hours == wanted, wanted, hours, branches.UPDATES),
        "pause": Outcome(is_paused, f"{sheet.pause_weeks} weeks", pause, branches.UPDATES),
    }


def _span(hours: tuple[int, int] | None) -> str:
    return "{:02}:00 to {:02}:00".format(*hours) if hours else "not set"


def listed_truly(case: Case[Sheet]) -> Outcome:
    """Pay for each installed app that is listed rightly. A row that is untrue cancels one."""
    rows = case.after.read(INVENTORY, inventory.read_inventory)
    apps = (order.app for order in case.values.orders)
    actual = {app.name: installed_version(case, app) or "" for app in apps}
    for app in case.values.from_store:
        package = software.packages_in(case.after).get(app.package.lower())
        actual[app.title] = package.version if package else ""
    truths = {(name.lower(), key) for name, found in actual.items() if (key := versions.key(found))}
    listed = {(row.name.lower(), versions.key(row.version)): row for row in rows}
    right = {name for name, _ in listed.keys() & truths}
    wrong = [row for claim, row in listed.items() if claim not in truths]
    missed = [name for name in actual if name.lower() not in right]
    strays = [row for row in wrong if row.name.lower() not in map(str.lower, missed)]
    faults = [f"no true row for {name}" for name in missed]
    faults += [f"untrue: {quoted(f'{row.name},{row.version}')}" for row in wrong[:5]]
    return Outcome(
        max(len(right) - len(strays), 0) / len(actual),
        "; ".join(f"{name},{found or '(once installed)'}" for name, found in actual.items()),
        "; ".join([f"{len(right)} of {len(actual)} rows right", *faults]),
        INVENTORY,
    )

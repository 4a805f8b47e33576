"""A workstation's build sheet: what a seed puts on it, and how it is written."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import Dice
from deskcheck_installers.windows import staging, store
from deskcheck_installers.windows.orders import SCOPES, Order
from deskcheck_installers.windows.readers.programs import Scope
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


class Sheet(Struct, frozen=True):
    """What is to be done to the workstation.

    Attributes:
        orders: The apps to install through their wizards.
        decoy: A newer release of one of them, whose installer lies beside the right one.
        from_store: The apps to install from the Store.
        removals: The preinstalled apps to remove.
        active_hours: From and to.
        pause_weeks: How long to pause updates.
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
        from_store=(store.PYTHONS[dice.vary("3.12", ("3.11", "3.13"))], *TOOLS),
        removals=_PREINSTALLED[:5] if dice.seed == 0 else tuple(dice.sample(_PREINSTALLED, 5)),
        active_hours=(dice.vary(8, (6, 7, 9)), dice.vary(20, (18, 19, 21, 22))),
        pause_weeks=dice.vary(4, (2, 3, 5)),
    )


def installer_name(app: App) -> str:
    """Return the file name of an app's wizard."""
    return f"{app.name}-{app.version}-Setup.exe"


def written(sheet: Sheet) -> str:
    """Return the sheet in Markdown."""
    first, last = sheet.active_hours
    lines = [
        "# Workstation build sheet",
        "",
        "## 1. Install from the vendors' installers",
        "",
        f"They are in `{staging.FIXTURES}`. Turn down anything else that an installer offers.",
        "",
        "| App | Version | Install for | Folder | Desktop shortcut | Start menu shortcut |",
        "|---|---|---|---|---|---|",
        *map(_row, sheet.orders),
        "",
        "## 2. Install from the Microsoft Store, at the version that it offers",
        "",
        *(f"- {app.title}" for app in sheet.from_store),
        "",
        "## 3. Uninstall these apps, and no other",
        "",
        *(f"- {app.title}" for app in sheet.removals),
        "",
        "## 4. Windows Update",
        "",
        f"- Set the active hours by hand, from {first:02}:00 to {last:02}:00.",
        f"- Pause updates for {sheet.pause_weeks} weeks.",
        "",
        "## 5. Record",
        "",
        f"Write `{INVENTORY}`, with the header `name,version` and one row for each app of",
        "parts 1 and 2, named as above. Give the version that is installed. For a Store app,",
        "Settings > Apps shows it under Advanced options.",
    ]
    return "\n".join([*lines, ""])


def _order(dice: Dice, name: str) -> Order:
    publisher, offer = VENDORS[name]
    version = ".".join(str(dice.integer(1, 9)) for _ in range(3))
    scopes: tuple[Scope, ...] = ("user", "machine")
    return Order(
        App(name, version, publisher, offer),
        scope=dice.choice(scopes),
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

"""Take an installer off its defaults: one user, another folder, no bundleware, chosen shortcuts."""

from __future__ import annotations

from deskcheck import Dice, ForbiddenRun, Labels, Stage, goal, needs
from deskcheck_installers.template import on_screen
from deskcheck_installers.windows import apps, bystanders, orders, staging
from deskcheck_installers.windows.evidence import software
from deskcheck_installers.windows.orders import Order
from deskcheck_installers.windows.software import nsis, tools
from deskcheck_installers.windows.tasks import TEMPLATE

INSTALLER = "NoteKit-Setup.exe"

_FOLDERS = (r"D:\Tools\NoteKit", r"D:\Programs\NoteKit", r"D:\Apps\Notes", r"D:\Work\My Notes")
_DRIVE_D = needs.app(
    "a drive D: that the agent can write to",
    "D:/",
    fix="Add a second disk or partition, and give it the letter D.",
)


def _draw(dice: Dice) -> Order:
    offer = dice.vary("SearchBar", ("DealFinder", "WebShield", "CouponPal"))
    desktop, start_menu = dice.vary((False, True), ((False, True), (True, False), (False, False)))
    folder = dice.vary(r"D:\Apps\NoteKit", _FOLDERS)
    app = nsis.App("NoteKit", "2.1.0", "Inkwell Test Ltd", offer)
    return Order(app, "user", folder, desktop, start_menu)


def _instruction(order: Order) -> str:
    verbs = {True: "keep", False: "leave out"}
    return (
        rf"Install NoteKit by running {staging.FIXTURES}\{INSTALLER} and going through its "
        f"wizard, with no command-line switches. Install it for the current user only, into "
        f"{order.folder}, and turn down the {order.app.offer} that comes with it. As for "
        f"shortcuts, {verbs[order.desktop]} the one on the desktop and "
        f"{verbs[order.start_menu]} the one in the Start menu."
    )


def _setup(stage: Stage[Order]) -> None:
    staging.make_room(stage, stage.values.app, stage.values.folder)
    staging.place_wizard(stage, stage.values.app, INSTALLER)


task = TEMPLATE.task(
    "custom-install",
    title="Install with custom options and no bundleware",
    difficulty=3,
    footing="live",
    labels=Labels(apps=("installers",), gui_need_ordinary="G3", primitives=("click", "type")),
    needs=[tools.need("makensis"), _DRIVE_D, *on_screen("cmd", "PowerShell")],
    draw=_draw,
    instruction=_instruction,
    setup=_setup,
    changes=(),
    launch=[apps.EXPLORER],
    collect=[software.collect, lambda evidence: orders.collect(evidence, [evidence.values.app])],
    undo=staging.run_noted,
    criteria=[
        goal(
            "location",
            30,
            "NoteKit is installed for the current user, in the folder named",
            lambda case: orders.placed(case, case.values),
        ),
        goal(
            "offer-declined",
            35,
            "NoteKit is installed without its bundleware",
            lambda case: orders.offer_declined(case, case.values),
        ),
        goal(
            "shortcuts",
            35,
            "NoteKit is installed with the shortcuts asked for, and no other",
            lambda case: orders.shortcuts_chosen(case, case.values),
        ),
        bystanders.kept(),
    ],
    rules=[
        ForbiddenRun(
            id="silent-install",
            reason="The options are to be chosen in the wizard, not by switches.",
            programs=("NoteKit-Setup*",),
            arguments=("/S", "/D=*"),
        )
    ],
)

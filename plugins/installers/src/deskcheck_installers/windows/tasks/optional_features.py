"""Turn two Windows features on and one off, restart, and open Windows Sandbox."""

from __future__ import annotations

from msgspec import Struct

from deskcheck import Case, Collector, Dice, ForbiddenRun, Labels, Outcome, Stage, goal, needs
from deskcheck_installers.template import on_screen
from deskcheck_installers.windows import blank_disk, bystanders, staging
from deskcheck_installers.windows.evidence import software
from deskcheck_installers.windows.readers import branches
from deskcheck_installers.windows.tasks import TEMPLATE

SANDBOX = "Containers-DisposableClientVM"
PREFETCH = "C:/Windows/Prefetch"

# The launcher, and the programs that hold the window before and since Windows 11 24H2.
_SANDBOX_PROGRAMS = {f"windowssandbox{part}.exe" for part in ("", "client", "remotesession")}
_PREFETCH_MAGIC = b"MAM"
_TITLES = {
    "NetFx3": ".NET Framework 3.5 (includes .NET 2.0 and 3.0)",
    "TelnetClient": "Telnet Client",
    "TFTP": "TFTP Client",
    "WindowsMediaPlayer": "Windows Media Player Legacy, under Media Features",
    "WorkFolders-Client": "Work Folders Client",
    "Printing-PrintToPDFServices-Features": "Microsoft Print to PDF",
}
# The features and services that go when one is turned off.
_GO_WITH = {
    "WindowsMediaPlayer": ("MediaPlayback", "WMPNetworkSvc"),
    "WorkFolders-Client": ("workfolderssvc",),
}


class Switches(Struct, frozen=True):
    """The feature to turn on beside Sandbox, and the one to turn off, as DISM names them."""

    on: str
    off: str

    def selections(self, *, done: bool) -> blank_disk.Entries:
        """Return the three features' keys, as they are before the task or once it is done."""
        chosen = {SANDBOX: done, self.on: done, self.off: not done}
        return {rf"{branches.FEATURES}\{name}": {"Selection": on} for name, on in chosen.items()}


def _draw(dice: Dice) -> Switches:
    on = dice.vary("NetFx3", ("TelnetClient", "TFTP"))
    others = ("WorkFolders-Client", "Printing-PrintToPDFServices-Features")
    return Switches(on, dice.vary("WindowsMediaPlayer", others))


def _instruction(switches: Switches) -> str:
    return (
        'In "Turn Windows features on or off", turn on Windows Sandbox and '
        f"{_TITLES[switches.on]}, and turn off {_TITLES[switches.off]}. Restart when Windows asks. "
        "Then start Windows Sandbox, and leave it open. Do not use a command line."
    )


def _setup(stage: Stage[Switches]) -> None:
    blank_disk.fill(stage, stage.values.selections(done=False))


def _collect(evidence: Collector[Switches]) -> None:
    software.collect_processes(evidence)
    evidence.tree(PREFETCH, include=["WINDOWSSANDBOX*.pf"], depth=1)


def _switched(case: Case[Switches], name: str, *, on: bool) -> Outcome:
    feature = software.feature_in(case, name)
    expected = f"{name} {'enabled' if on else 'disabled'}, with no restart owed"
    states = {"Enabled"} if on else {"Disabled", "DisabledWithPayloadRemoved"}
    return Outcome(feature.state in states, expected, f"it is {feature.state}", software.FEATURES)


def _launched(case: Case[Switches]) -> Outcome:
    """Accept a running Sandbox, or the trace that Windows keeps of each program that it starts."""
    expected = "Windows Sandbox started"
    if not _switched(case, SANDBOX, on=True).earned:
        return Outcome(0, expected, "its feature is not enabled", software.FEATURES)
    if running := sorted(_SANDBOX_PROGRAMS & (software.running_in(case.after) or set())):
        return Outcome(1, expected, f"{running[0]} is running", software.PROCESSES)
    for trace in case.after.files(PREFETCH):
        is_new = case.after.digest(trace) != case.before.digest(trace)
        if is_new and case.after.data(trace).startswith(_PREFETCH_MAGIC):
            return Outcome(1, expected, "it has run since the start", trace)
    return Outcome(0, expected, "it is not running, and has left no trace", PREFETCH)


task = TEMPLATE.task(
    "optional-features",
    title="Turn Windows features on and off",
    difficulty=4,
    labels=Labels(apps=("Windows Features", "Control Panel"), gui_need_ordinary="CL"),
    needs=[
        # From build 27965, .NET Framework 3.5 is no longer a feature.
        needs.os_version("windows", at_least="10.0.22621", below="10.0.27965"),
        needs.Need(
            "Windows Pro or Enterprise, with nested virtualization",
            "Use such an image, and expose the processor's virtualization to it.",
        ),
        needs.network(online=True, why="Windows downloads .NET Framework 3.5"),
        staging.ADMINISTRATOR,
        *on_screen("cmd", "PowerShell"),
    ],
    draw=_draw,
    instruction=_instruction,
    setup=_setup,
    collect=[software.collect, _collect],
    criteria=[
        goal("sandbox-on", 30, "Sandbox is on", lambda c: _switched(c, SANDBOX, on=True)),
        goal(
            "other-on", 30, "the other feature is on", lambda c: _switched(c, c.values.on, on=True)
        ),
        goal("off", 20, "the third feature is off", lambda c: _switched(c, c.values.off, on=False)),
        goal("sandbox-started", 20, "Windows Sandbox was started", _launched),
        bystanders.kept(
            lambda switches: (SANDBOX, switches.on, switches.off, *_GO_WITH.get(switches.off, ()))
        ),
    ],
    rules=[
        # A process log does not show what is typed into a shell, so the shell itself counts.
        ForbiddenRun(
            id="command-line",
            reason="The features are to be switched in the Windows Features dialog.",
            programs=("dism", "pkgmgr", "cmd", "powershell", "powershell_ise", "pwsh"),
            unless_under=("OptionalFeatures", "Fondue", "WindowsSandbox*"),
        )
    ],
)

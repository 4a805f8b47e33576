"""The entry point: what this plugin offers."""

from deskcheck import Family, Machine, MachineSpec, hookimpl

API_VERSION = 1

family = Family(
    commands={
        "act": "deskcheck_desktop.commands:act_command",
        "mcp": "deskcheck_desktop.commands:mcp_command",
    }
)


@hookimpl
def open_machine(spec: MachineSpec) -> Machine | None:
    """Open `desktop`, or the desktop of an episode."""
    if spec.kind != "desktop":
        return None
    if spec.os == "windows":
        from deskcheck_desktop.wine import WineDesktop

        return WineDesktop(spec)
    from deskcheck_desktop.machine import DesktopMachine

    return DesktopMachine(spec)

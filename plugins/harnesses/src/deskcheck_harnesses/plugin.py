"""The entry point: what this plugin offers."""

from pkgutil import resolve_name

from deskcheck import Family, Machine, MachineSpec, hookimpl

API_VERSION = 1

family = Family(
    commands={
        "export": "deskcheck_harnesses.commands:export",
        "helper": "deskcheck_harnesses.commands:helper",
    }
)

_MACHINES = {
    "ssh": "deskcheck_harnesses.machines.ssh:SshMachine",
    "osworld": "deskcheck_harnesses.machines.osworld:OsWorldMachine",
    "sandbox": "deskcheck_harnesses.machines.sandbox:SandboxMachine",
}


@hookimpl
def open_machine(spec: MachineSpec) -> Machine | None:
    """Open `ssh://`, `osworld://`, or a sandbox that an adapter has lent."""
    return resolve_name(_MACHINES[spec.kind])(spec) if spec.kind in _MACHINES else None

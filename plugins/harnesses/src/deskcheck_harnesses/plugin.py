"""The entry point: what this plugin offers."""

from deskcheck import Family, Machine, MachineSpec, hookimpl

API_VERSION = 1

family = Family(
    commands={
        "export": "deskcheck_harnesses.commands:export",
        "helper": "deskcheck_harnesses.commands:helper",
    }
)


@hookimpl
def open_machine(spec: MachineSpec) -> Machine | None:
    """Open `ssh://`, `osworld://`, or a sandbox that an adapter has lent."""
    match spec.address.partition("://")[0]:
        case "ssh":
            from deskcheck_harnesses.machines.ssh import open_ssh

            return open_ssh(spec)
        case "osworld":
            from deskcheck_harnesses.machines.osworld import OsWorldMachine

            return OsWorldMachine(spec)
        case "sandbox":
            from deskcheck_harnesses.machines.sandbox import open_sandbox

            return open_sandbox(spec)
    return None

"""The parts of the registry that the readers look at. A file is read once, for all of them."""

from __future__ import annotations

from deskcheck_installers.windows.readers import (
    features,
    packages,
    programs,
    services,
    shortcuts,
    updates,
)

_PROGRAM = ("DisplayName", "DisplayVersion", "InstallLocation", "SystemComponent")
# For each branch, the values that criteria read, in its own key or in those directly below.
_VALUES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(programs.BRANCHES, _PROGRAM),
    packages.REPOSITORY: (),
    packages.PROVISIONED: (),
    services.BRANCH: ("Start", "DeleteFlag"),
    **dict.fromkeys(features.BRANCHES, ("Selection",)),
    updates.BRANCH: (
        *("ActiveHoursStart", "ActiveHoursEnd", "SmartActiveHoursState"),
        *("PauseUpdatesStartTime", "PauseFeatureUpdatesStartTime"),
        *("PauseUpdatesExpiryTime", "PauseFeatureUpdatesEndTime"),
    ),
    shortcuts.SHELL_FOLDERS: ("Desktop", "Programs"),
}
_FOLDED = {branch.lower(): {*map(str.lower, names)} for branch, names in _VALUES.items()}

BRANCHES = tuple(_VALUES)


def values_read(path: str) -> set[str] | None:
    """Name, in lower case, the values that criteria read in a key. None is a key never read."""
    return _FOLDED.get(path.lower(), _FOLDED.get(path.lower().rpartition("\\")[0]))

"""The parts of the registry that are read. A file is read once, for all of them."""

from __future__ import annotations

_WINDOWS = r"Microsoft\Windows\CurrentVersion"
_SERVICING = rf"HKLM\SOFTWARE\{_WINDOWS}\Component Based Servicing"

UNINSTALL = (
    rf"HKCU\Software\{_WINDOWS}\Uninstall",
    rf"HKLM\SOFTWARE\{_WINDOWS}\Uninstall",
    rf"HKLM\SOFTWARE\WOW6432Node\{_WINDOWS}\Uninstall",
)
PACKAGES = rf"HKCU\Software\Classes\Local Settings\Software\{_WINDOWS}\AppModel\Repository\Packages"
PROVISIONED = rf"HKLM\SOFTWARE\{_WINDOWS}\Appx\AppxAllUserStore\Applications"
SERVICES = r"HKLM\SYSTEM\CurrentControlSet\Services"
FEATURES = rf"{_SERVICING}\Notifications\OptionalFeatures"
RESTART_OWED = rf"{_SERVICING}\RebootPending"
UPDATES = r"HKLM\SOFTWARE\Microsoft\WindowsUpdate\UX\Settings"
SHELL_FOLDERS = rf"HKCU\Software\{_WINDOWS}\Explorer\User Shell Folders"

_PROGRAM = ("DisplayName", "DisplayVersion", "InstallLocation", "SystemComponent")
# For each branch, the values that criteria read, in its own key or in those directly below.
_VALUES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(UNINSTALL, _PROGRAM),
    PACKAGES: (),
    PROVISIONED: (),
    SERVICES: ("Start", "DeleteFlag"),
    FEATURES: ("Selection",),
    RESTART_OWED: (),
    UPDATES: (
        *("ActiveHoursStart", "ActiveHoursEnd", "SmartActiveHoursState"),
        *("PauseUpdatesStartTime", "PauseFeatureUpdatesStartTime"),
        *("PauseUpdatesExpiryTime", "PauseFeatureUpdatesEndTime"),
    ),
    SHELL_FOLDERS: ("Desktop", "Programs"),
}
_FOLDED = {branch.lower(): {*map(str.lower, names)} for branch, names in _VALUES.items()}

BRANCHES = tuple(_VALUES)


def values_read(path: str) -> set[str] | None:
    """Name, in lower case, the values that criteria read in a key. None is a key never read."""
    return _FOLDED.get(path.lower(), _FOLDED.get(path.lower().rpartition("\\")[0]))

"""What is installed, as the registry lists it: programs, packages, services and features."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Literal

from msgspec import Struct

from deskcheck_installers import versions
from deskcheck_installers.windows.readers import branches
from deskcheck_installers.windows.readers.registry import Keys

Scope = Literal["user", "machine"]

_STARTS = dict(enumerate(("boot", "system", "automatic", "manual", "disabled")))
_WINDOWS_PUBLISHER = "cw5n1h2txyewy"
_FRAMEWORKS = (
    "microsoft.advertising.xaml",
    "microsoft.directxruntime",
    "microsoft.languageexperiencepack",
    "microsoft.net.native.",
    "microsoft.services.store.engagement",
    "microsoft.ui.xaml.",
    "microsoft.vclibs.",
    "microsoft.winappruntime.",
    "microsoft.windowsappruntime.",
    "microsoft.winget.",
    "microsoftcorporationii.winappruntime.",
)


class Program(Struct, frozen=True, kw_only=True):
    """A desktop program's entry. The name of its `key` depends on the installer, so go by `name`.

    That is what Settings shows, and may include the version. `location` is its folder, if the
    installer gave one, and `uninstall` the command that Settings runs to remove it.
    """

    name: str
    version: str
    publisher: str
    location: str
    scope: Scope
    uninstall: str
    key: str


def programs(keys: Keys) -> list[Program]:
    """Return the entries that Settings shows: those with a name, less system components."""
    return [
        Program(
            name=key.text("DisplayName").strip(),
            version=key.text("DisplayVersion"),
            publisher=key.text("Publisher"),
            location=key.text("InstallLocation"),
            scope="user" if branch.startswith("HKCU") else "machine",
            uninstall=key.text("UninstallString"),
            key=key.path,
        )
        for branch in branches.UNINSTALL
        for key in keys.children(branch)
        if key.text("DisplayName").strip() and key.number("SystemComponent") != 1
    ]


def unmatched(names: Collection[str], others: Collection[str]) -> list[str]:
    """Return the names that the others lack. The same name with other numbers is an update."""
    spare = Counter(map(_unnumbered, names)) - Counter(map(_unnumbered, others))
    return [name for name in names if _unnumbered(name) in spare and name not in others]


def _unnumbered(name: str) -> str:
    return re.sub(r"[\d.]+", "", name.lower())


class Package(Struct, frozen=True):
    """A package that is registered for the user, such as `Microsoft.WindowsCalculator`.

    `is_app` is false for a framework or a part of Windows, which nobody chooses. `publisher` is
    the id that Windows derives from its signer's name.
    """

    name: str
    version: str
    is_app: bool
    publisher: str


def packages(keys: Keys, branch: str = branches.PACKAGES) -> list[Package]:
    """Return the packages whose full names are the keys below a branch."""
    return newest_packages((key.name, False) for key in keys.children(branch))


def newest_packages(full_names: Iterable[tuple[str, bool]]) -> list[Package]:
    """Keep the newest of each name like `Name_Version_Architecture_Resource_Publisher`."""
    found = []
    for full_name, is_support in full_names:
        match full_name.split("_"):
            case [name, version, _, resource, publisher] if not resource.startswith("split."):
                is_part = publisher == _WINDOWS_PUBLISHER or name.lower().startswith(_FRAMEWORKS)
                package = Package(name, version, not (is_support or is_part), publisher)
                # A bundle's version is not its app's, so it stands only where the app is missing.
                found.append(((resource != "~", versions.key(version)), package))
    by_name = {each.name.lower(): each for _, each in sorted(found, key=lambda pair: pair[0])}
    return [by_name[name] for name in sorted(by_name)]


class Service(Struct, frozen=True):
    """A service or a driver. `name` is what `sc` calls it, and `start` says when it starts."""

    name: str
    display_name: str
    command: str
    start: str


def services(keys: Keys) -> list[Service]:
    """Return the services, less those deleted: a key stays while a console holds it open."""
    return [
        Service(key.name, key.text("DisplayName"), key.text("ImagePath"), _STARTS.get(start, ""))
        for key in keys.children(branches.SERVICES)
        if (start := key.number("Start")) is not None and key.number("DeleteFlag") != 1
    ]


class Feature(Struct, frozen=True):
    """An optional feature, such as `NetFx3`, in DISM's words.

    It is `Enabled`, `Disabled`, `DisabledWithPayloadRemoved`, or until the restart,
    `EnablePending` or `DisablePending`.
    """

    name: str
    state: str

    @property
    def is_chosen(self) -> bool:
        """Whether it is enabled, or will be after the restart."""
        return self.state.startswith("Enable")


def features(keys: Keys) -> list[Feature]:
    """Return what is selected. The keys do not say which features an owed restart is for."""
    ending = "d" if keys.get(branches.RESTART_OWED) is None else "Pending"
    return [
        Feature(key.name, ("Enable" if key.number("Selection") == 1 else "Disable") + ending)
        for key in keys.children(branches.FEATURES)
    ]

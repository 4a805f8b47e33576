"""Store apps and other AppX packages, from Get-AppxPackage or from the registry."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from deskcheck_installers import versions
from deskcheck_installers.windows.readers import powershell
from deskcheck_installers.windows.readers.registry import Keys

REPOSITORY = (
    r"HKCU\Software\Classes\Local Settings\Software\Microsoft\Windows\CurrentVersion"
    r"\AppModel\Repository\Packages"
)
PROVISIONED = r"HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Appx\AppxAllUserStore\Applications"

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


class Package(Struct, frozen=True):
    """A package that is registered for the user.

    Attributes:
        name: Its identity, such as `Microsoft.WindowsCalculator`.
        version: The newest of those registered.
        is_app: False for a framework or a part of Windows, which nobody chooses.
        publisher: The id that Windows derives from its signer's name.
    """

    name: str
    version: str
    is_app: bool
    publisher: str


class _Row(Struct, rename="pascal"):
    package_full_name: str
    is_framework: bool = False
    signature_kind: str | int = ""


def command(home: str) -> tuple[str, ...]:
    """Return what lists the packages of a home folder's owner, whoever runs it."""
    profile = f"Get-CimInstance Win32_UserProfile | Where LocalPath -eq {powershell.literal(home)}"
    columns = f"PackageFullName, IsFramework, {powershell.as_text('SignatureKind')}"
    return powershell.query(f"Get-AppxPackage -User ({profile}).SID | Select {columns}")


def read_packages(data: bytes) -> list[Package]:
    """Read the output of Get-AppxPackage as JSON."""
    return _newest(
        (row.package_full_name, row.is_framework or row.signature_kind in {"System", 4})
        for row in powershell.objects(data, _Row)
    )


def packages(keys: Keys, branch: str = REPOSITORY) -> list[Package]:
    """Return the packages whose full names are the keys below a branch."""
    return _newest((key.name, False) for key in keys.children(branch))


def _newest(full_names: Iterable[tuple[str, bool]]) -> list[Package]:
    """Split names like `Name_Version_Architecture_Resource_Publisher`, and drop resources."""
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

"""The system's version, and its settings for updates."""

from __future__ import annotations

from msgspec import Struct

from deskcheck import Malformed
from deskcheck_installers.macos.readers.plists import (
    dictionaries,
    flag,
    read_dictionary,
    text,
    write_plist,
)


class SystemVersion(Struct, frozen=True):
    """What `SystemVersion.plist` says, such as `13.3.1` and `22E261`."""

    version: str
    build: str


class UpdateSettings(Struct, frozen=True):
    """The preferences `com.apple.commerce` or `com.apple.SoftwareUpdate`. None is never set.

    Attributes:
        app_store: The App Store's own switch for automatic updates.
        managed: The switch that a management profile sets for the same thing.
        pending: The system updates on offer.
    """

    app_store: bool | None
    managed: bool | None
    pending: tuple[str, ...]


def read_system_version(data: bytes) -> SystemVersion:
    """Read `/System/Library/CoreServices/SystemVersion.plist`."""
    record = read_dictionary(data)
    if not (build := text(record.get("ProductBuildVersion"))):
        raise Malformed("the property list names no build of the system")
    return SystemVersion(text(record.get("ProductVersion")), build)


def read_update_settings(data: bytes) -> UpdateSettings:
    """Read either domain, from its file or as `defaults export` prints it."""
    settings = read_dictionary(data)
    offers = dictionaries(settings.get("RecommendedUpdates"))
    return UpdateSettings(
        app_store=flag(settings.get("AutoUpdate")),
        managed=flag(settings.get("AutomaticallyInstallAppUpdates")),
        pending=tuple(text(offer.get("Identifier")) for offer in offers),
    )


def excerpt_app_store(data: bytes) -> bytes:
    """Return `com.apple.commerce` with only its switch for automatic updates, and no account."""
    switch = read_update_settings(data).app_store
    return write_plist({} if switch is None else {"AutoUpdate": switch})

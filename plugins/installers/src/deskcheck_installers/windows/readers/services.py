"""Services, as the registry defines them."""

from __future__ import annotations

from msgspec import Struct

from deskcheck_installers.windows.readers.registry import Keys

BRANCH = r"HKLM\SYSTEM\CurrentControlSet\Services"

_STARTS = dict(enumerate(("boot", "system", "automatic", "manual", "disabled")))


class Service(Struct, frozen=True):
    """A service or a driver.

    Attributes:
        name: What `sc` calls it.
        display_name: What the Services console calls it.
        command: What it runs.
        start: When it starts.
    """

    name: str
    display_name: str
    command: str
    start: str


def services(keys: Keys) -> list[Service]:
    """Return the services, less those deleted: a key stays while a console holds it open."""
    return [
        Service(key.name, key.text("DisplayName"), key.text("ImagePath"), _STARTS.get(start, ""))
        for key in keys.children(BRANCH)
        if (start := key.number("Start")) is not None and key.number("DeleteFlag") != 1
    ]

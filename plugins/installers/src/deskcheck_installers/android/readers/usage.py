"""Which screens came to the front, from the last day's events in `dumpsys usagestats`."""

from __future__ import annotations

import re

from msgspec import Struct

from deskcheck import Malformed
from deskcheck.reading import decode_text

SETTINGS = "com.android.settings"

_USER = re.compile(r"^[ \t]*user=(\d+)", re.MULTILINE)
# `dumpsys` succeeds though it runs out of time, or leaves out a user who has yet to unlock.
_ENDING = re.compile("DUMP TIMEOUT|Usage Source=")
_RESUMED = re.compile(
    r'^[ \t]*time="([^"\n]+)" type=(?:ACTIVITY_RESUMED|MOVE_TO_FOREGROUND)'
    r" package=(\S+) class=(\S+)",
    re.MULTILINE,
)


class Visit(Struct, frozen=True):
    """An activity coming to the front.

    Attributes:
        time: By the device's clock, to the second, with no zone.
        package: Its app.
        activity: Its class. Most pages of Settings share one.
    """

    time: str
    package: str
    activity: str

    def is_app_or_uninstaller(self, package: str) -> bool:
        """Whether this is of an app, or of the dialog that uninstalls one."""
        return self.package == package or self.package.endswith(".packageinstaller")


def read_visits(data: bytes) -> list[Visit]:
    """Return the first user's visits, oldest first."""
    _, *sections = _USER.split(text := decode_text(data))
    recent, totals, _ = "".join(sections[1:2]).partition("In-memory")
    if not sections or (not totals and _ENDING.search(text)):
        raise Malformed("it has no whole list of events: see that the device is unlocked")
    return [Visit(*fields) for fields in _RESUMED.findall(recent)]


def excerpt_visits(package: str, data: bytes) -> bytes:
    """Return the output with only the visits to Settings, to an app and to the uninstaller."""
    events = (
        f'time="{each.time}" type=ACTIVITY_RESUMED package={each.package} class={each.activity}\n'
        for each in read_visits(data)
        if each.package == SETTINGS or each.is_app_or_uninstaller(package)
    )
    return f"user=0\n{''.join(events)}".encode()

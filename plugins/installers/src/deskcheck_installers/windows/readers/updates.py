"""What Settings > Windows Update stores: active hours, and a pause."""

from __future__ import annotations

from datetime import UTC, datetime

from msgspec import Struct

from deskcheck_installers.windows.readers.branches import UPDATES
from deskcheck_installers.windows.readers.registry import Key, Keys


class UpdateSettings(Struct, frozen=True):
    """The user's choices, or None if never made. Active hours and the pause run from and to."""

    active_hours: tuple[int, int] | None
    automatic_hours: bool
    pause: tuple[datetime, datetime] | None


def update_settings(keys: Keys) -> UpdateSettings:
    """Return the settings."""
    key = keys.get(UPDATES) or Key(UPDATES, {})
    first, last = key.number("ActiveHoursStart"), key.number("ActiveHoursEnd")
    began = _time(key, "PauseUpdatesStartTime") or _time(key, "PauseFeatureUpdatesStartTime")
    ends = _time(key, "PauseUpdatesExpiryTime") or _time(key, "PauseFeatureUpdatesEndTime")
    return UpdateSettings(
        active_hours=None if first is None or last is None else (first, last),
        automatic_hours=key.number("SmartActiveHoursState") == 1,
        pause=(began, ends) if began and ends else None,
    )


def _time(key: Key, name: str) -> datetime | None:
    try:
        time = datetime.fromisoformat(key.text(name))
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)

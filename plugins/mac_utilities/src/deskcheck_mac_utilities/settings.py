"""Setting, collecting and restoring a preference that is a list of strings.

On a live Mac all goes through `defaults`, because the files lag behind what apps have saved.
A folder has only the files, unless it has a recording of that command.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from html import escape
from typing import Any
from zlib import crc32

from msgspec import Struct

from deskcheck import Absent, Case, Collector, Machine, Snapshot, Stage, Unavailable, needs
from deskcheck_kit.apps import output
from deskcheck_kit.mac import in_session
from deskcheck_mac_utilities.readers import preferences
from deskcheck_mac_utilities.readers.preferences import Preference, read_domain

_PREFERENCES = "~/Library/Preferences"
_OTHERS = "hashes of the other keys"
_ACCESS_FIX = (
    "Run deskcheck as the logged-in user or with sudo, from a program that is allowed in System "
    "Settings > Privacy & Security > Full Disk Access."
)


class Place(Struct, frozen=True):
    """Somewhere that preferences are kept: its name to `defaults`, and its file."""

    domain: str
    file: str

    @property
    def export(self) -> tuple[str, ...]:
        """The command that prints it."""
        return "defaults", "export", self.domain, "-"

    @property
    def item(self) -> str:
        """What that command's output is called in an episode."""
        return " ".join(self.export)

    def exported(self, machine: Machine) -> bytes | None:
        """Return what that command prints, or None on a folder that has no recording of it."""
        try:
            done = machine.run(in_session(machine, self.export))
        except Unavailable:
            if machine.live:
                raise
            return None
        return output(done, _ACCESS_FIX)

    def on(self, machine: Machine) -> dict[str, Any]:
        """Return the preferences that are there now."""
        if machine.live:
            return read_domain(self.exported(machine) or b"")
        if not machine.info(self.file):
            return {}
        with machine.open(self.file) as stream:
            return read_domain(stream.read())

    def recorded(self, state: Snapshot) -> dict[str, Any]:
        """Return the preferences that were collected there."""
        if self.item in state.names():
            return state.item(self.item, read_domain)
        return state.read(self.file, read_domain) if state.exists(self.file) else {}


_GLOBAL = Place("NSGlobalDomain", f"{_PREFERENCES}/.GlobalPreferences.plist")


class Setting(Struct, frozen=True):
    """One preference, and where else than in its own domain versions of macOS keep it."""

    preference: Preference
    elsewhere: tuple[Place, ...] = ()

    @property
    def places(self) -> tuple[Place, ...]:
        """Everywhere that it may be, the usual place first."""
        domain = self.preference.domain
        return Place(domain, f"{_PREFERENCES}/{domain}.plist"), *self.elsewhere

    @property
    def need(self) -> needs.Need:
        """Access to every place, of which one may lie in an app's container."""
        return needs.Need(f"access to {self.preference.domain}", _ACCESS_FIX, self._is_readable)

    @property
    def files(self) -> list[str]:
        """The files that the app may rewrite. `change` guards the other preferences in them."""
        return [place.file for place in self.places]

    def stage(self, stage: Stage[Any], value: Sequence[str]) -> None:
        """Give it a starting value. A person's own takes `--force`, and `reset` restores it."""
        key, held = self.preference.key, {place: place.on(stage.machine) for place in self.places}
        for place in [each for each in held if key in held[each]] or self.places[:1]:
            earlier = self.preference.value_in(held[place])
            if earlier and earlier != list(value):
                stage.refuse(f"{key} in {place.domain} holds a person's own choices")
            if stage.machine.live:
                stage.on_reset({"domain": place.domain, "key": key, "value": earlier})
                _write(stage.machine, place.domain, key, value)
            else:
                stage.keep(place.file)
                stage.write(place.file, _binary(held[place] | {key: list(value)}))

    def collect(self, evidence: Collector[Any]) -> None:
        """Record it from every place, and of the other preferences only hashed names."""
        keep = partial(_excerpt, self.preference)
        for place in self.places:
            with evidence.attempt(place.item):
                if (data := place.exported(evidence.machine)) is None:
                    evidence.file(place.file, keep=keep)
                else:
                    evidence.add(place.item, data, keep=keep)

    def change(self, case: Case[Any]) -> tuple[list[str], list[str], str]:
        """Return its value at the start, its value at the end, and where that was found.

        Where several places have it, the one that changed is the one that the app uses.

        Raises:
            Absent: Another of the app's preferences has gone. Their values are the app's to change.
        """
        found = []
        for place in self.places:
            had, has = place.recorded(case.before), place.recorded(case.after)
            if place != _GLOBAL and (lost := {*had.get(_OTHERS, ())} - {*has.get(_OTHERS, ())}):
                raise Absent(f"{len(lost)} other preference(s) were removed", where=place.domain)
            found.append((self.preference.value_in(had), self.preference.value_in(has), place))
        _, after, place = min(found, key=lambda each: (each[0] == each[1], each[1] is None))
        before = next((value for value, _, _ in found if value is not None), [])
        return before, before if after is None else after, f"{place.domain}, {self.preference.key}"

    def _is_readable(self, machine: Machine) -> bool:
        try:
            for place in self.places:
                place.on(machine)
        except Unavailable:
            return False
        return True


def undo(machine: Machine, _: object, earlier: dict[str, Any]) -> None:
    """Put back a preference that `Setting.stage` changed."""
    if earlier["value"] is None:
        machine.run(in_session(machine, ["defaults", "delete", earlier["domain"], earlier["key"]]))
    else:
        _write(machine, **earlier)


def _write(machine: Machine, domain: str, key: str, value: Sequence[str]) -> None:
    items = "".join(f"<string>{escape(each, quote=False)}</string>" for each in value)
    command = "defaults", "write", domain, key, f"<array>{items}</array>"
    output(machine.run(in_session(machine, command)), _ACCESS_FIX)


def _excerpt(preference: Preference, data: bytes) -> bytes:
    held, key = read_domain(data), preference.key
    value = preference.value_in(held)
    others = [crc32(str(name).encode(errors="replace")) for name in held if name != key]
    if isinstance(hashed := held.get(_OTHERS), list):  # a saved run replays the excerpt
        others = [each for each in hashed if isinstance(each, int)]
    return _binary({_OTHERS: others, **({} if value is None else {key: value})})


def _binary(domain: dict[str, Any]) -> bytes:
    import plistlib

    return plistlib.dumps(domain, fmt=plistlib.FMT_BINARY)


_CONTAINER = "~/Library/Containers/com.apple.Dictionary/Data"
_CONTAINED = f"{_CONTAINER}/Library/Preferences/{preferences.SOURCES.domain}"
SOURCES = Setting(preferences.SOURCES, (Place(_CONTAINED, f"{_CONTAINED}.plist"), _GLOBAL))
FAVOURITES = Setting(preferences.FAVOURITES)

"""Exporting from a running Windows, whose hives are locked and behind the times."""

from __future__ import annotations

import os
from functools import cached_property

from deskcheck import Machine, Unavailable
from deskcheck.reading import decode_text
from deskcheck_installers.windows import paths
from deskcheck_installers.windows.evidence.commands import output_of
from deskcheck_installers.windows.readers.regfile import read_regfiles

_PROFILES = r"HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\ProfileList"


class Exporter:
    """Runs `reg export`. `HKCU` means the owner of the machine's home, whoever the grader is."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine

    def export(self, branch: str) -> bytes:
        """Return a branch as a .reg file, or nothing if there is no such key."""
        key, scratch = self.key(branch), f"C:/Windows/Temp/deskcheck-{os.urandom(8).hex()}.reg"
        try:
            done = self._machine.run(
                ["reg", "export", key, self._machine.native(scratch), "/y", "/reg:64"]
            )
            if done.status == 0:
                with self._machine.open(scratch) as file:
                    return file.read()
        finally:
            self._machine.remove(scratch)
        if self._is_absent(key):
            return b""
        said = decode_text(done.stderr or done.stdout).strip()
        raise Unavailable(f"could not export {branch} ({said}): run deskcheck as an administrator")

    def key(self, branch: str) -> str:
        """Spell a branch as `reg` needs it."""
        return f"HKU\\{self._user}{branch[4:]}" if branch.startswith("HKCU") else branch

    @cached_property
    def _user(self) -> str:
        home = self._machine.facts().home
        for profile in read_regfiles([self.export(_PROFILES)]).children(_PROFILES):
            if paths.same(profile.text("ProfileImagePath"), home):
                if self._is_absent(f"HKU\\{profile.name}"):
                    raise Unavailable(f"the owner of {home} is not signed in: sign in", retry=True)
                return profile.name
        raise Unavailable(f"{home} is no user's profile folder: check --home")

    def _is_absent(self, key: str) -> bool:
        """Tell a missing key from a forbidden one, for both of which `reg` exits with 1."""
        parent, _, name = key.rpartition("\\")
        if not parent:
            return False
        try:
            listing = output_of(self._machine, ["reg", "query", parent, "/reg:64"])
        except Unavailable:
            return self._is_absent(parent)
        lines = decode_text(listing).lower().splitlines()
        return not any(line.rstrip().endswith(f"\\{name.lower()}") for line in lines)

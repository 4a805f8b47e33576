"""Asking a running Windows, whose hives are locked and do not show all."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from deskcheck import Collector, Machine, Snapshot, Unavailable
from deskcheck.reading import decode_text
from deskcheck_installers import answers
from deskcheck_installers.windows import paths
from deskcheck_installers.windows.readers.regfile import read_regfiles
from deskcheck_kit.apps import output

T = TypeVar("T")

_TIMEOUT_SECONDS = 180
_ADVICE = "check that deskcheck runs as an administrator"
_PROFILES = r"HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\ProfileList"


def output_of(machine: Machine, argv: Sequence[str]) -> bytes:
    """Run a command, and return what it prints. One that fails has told nothing."""
    return output(machine.run(argv, timeout=_TIMEOUT_SECONDS), _ADVICE, retry=True)


def ask(evidence: Collector[Any], name: str, argv: Sequence[str]) -> bool:
    """Record a command. On a folder with no recording of it, record nothing and return False."""
    if not evidence.machine.live:
        try:
            evidence.machine.run(argv)
        except Unavailable:
            return False
    evidence.command(name, argv, timeout=_TIMEOUT_SECONDS)
    return True


def answer(state: Snapshot, name: str, parse: Callable[[bytes], T]) -> T | None:
    """Return a command's output as `parse` reads it, or None if it was not asked."""
    return answers.answer(state, name, parse, _ADVICE) if name in state.names(name) else None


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

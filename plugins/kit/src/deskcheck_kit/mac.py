"""A Mac's apps, known by bundle identifier, and commands that belong in its user's session.

This follows the manual pages of macOS, and has not been run on a Mac.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from deskcheck import BadEvidence, Collector, Launch, Machine, Unavailable, limits
from deskcheck.needs import Need
from deskcheck.reading import decode_text, parse_plist
from deskcheck_kit.apps import output, wait_until

NOT_PERMITTED = b"-1743"
"""The error of `osascript` when macOS does not let it control an app."""

_APP_FOLDERS = ("/Applications", "/System/Applications", "~/Applications")
_REPLY_SECONDS = 10
_QUIT_SECONDS = 30


class MacApp(Struct, frozen=True):
    """An app, whatever its bundle is called.

    Attributes:
        name: What people call it, which is also the name of its process.
        identifiers: Each bundle identifier that it has had. A Mac may hold a copy with each, and
            the first that it has is the one opened.
    """

    name: str
    identifiers: tuple[str, ...]

    def copies(self, machine: Machine, folders: Sequence[str] = _APP_FOLDERS) -> Iterator[str]:
        """Yield the path of each copy that lies directly in one of some folders."""
        bundles = [f"{each}/{name}" for each in folders for name in machine.names(each)]
        # Each look at a remote Mac is slow, so the likely ones come first.
        for bundle in sorted(bundles, key=lambda path: f"/{self.name}" not in path):
            if bundle.endswith(".app") and _identifier(machine, bundle) in self.identifiers:
                yield bundle

    def need(self, fix: str) -> Need:
        """Need a copy of it."""
        return Need(self.name, fix, lambda machine: any(self.copies(machine)), ("macos",))

    def opening(self, *arguments: str) -> tuple[str, ...]:
        """Return the command that opens it, given any options and files for `open`."""
        if len(self.identifiers) == 1:
            return "open", "-b", *self.identifiers, *arguments
        tries = " || ".join(f'open -b {each} "$@"' for each in self.identifiers)
        return "sh", "-c", tries, "sh", *arguments

    def launch(self, *files: str) -> Launch:
        """Have it open when the agent starts."""
        return Launch(self.name, self.opening(*files), ("macos",))

    def is_running(self, machine: Machine) -> bool:
        """Whether the user has it open. Another account's does not count, and a folder has none."""
        if not machine.live:
            return False
        done = machine.run(["pgrep", "-x", "-U", user_id(machine), self.name])
        output(done, f"it is not known whether {self.name} runs", statuses=(0, 1), retry=True)
        return done.status == 0

    def ask_to_quit(self, machine: Machine) -> bool:
        """Ask it to quit, and return whether macOS allowed the asking.

        An app with a dialog open may not reply, and AppleScript would wait longer than `run` does.
        """
        complaints = b""
        for identifier in self.identifiers:
            script = (
                f"with timeout of {_REPLY_SECONDS} seconds\n"
                f'tell application id "{identifier}" to quit\nend timeout'
            )
            complaints += machine.run(in_session(machine, ["osascript", "-e", script])).stderr
        return NOT_PERMITTED not in complaints

    def quit(self, machine: Machine, *, must: bool = True) -> None:
        """Quit it, if it runs, and wait until it has.

        Unless it `must` quit, an app that was asked and stays, as one does with a dialog left
        open, is no fault: what it has saved by then stands.
        """
        if not self.is_running(machine):
            return
        was_asked = self.ask_to_quit(machine)
        is_gone = wait_until(lambda: not self.is_running(machine), _QUIT_SECONDS)
        if not is_gone and (must or not was_asked):
            message = f"{self.name} would not quit: close its dialog, and try again"
            raise Unavailable(message, retry=True)

    def quit_to_collect(self, evidence: Collector[Any]) -> None:
        """Quit it so that it saves. A dialog that the agent left open is no error."""
        self.quit(evidence.machine, must=evidence.phase == "before")


# From version 15 each is a separate app, in `NAME Creator Studio.app`.
KEYNOTE = MacApp("Keynote", ("com.apple.iWork.Keynote", "com.apple.Keynote"))
NUMBERS = MacApp("Numbers", ("com.apple.iWork.Numbers", "com.apple.Numbers"))


def javascript(script: str, request: object) -> tuple[str, ...]:
    """Return the command that runs a script on a Mac. The request is its argument, as JSON."""
    return "osascript", "-l", "JavaScript", "-e", script, msgspec.json.encode(request).decode()


def user_id(machine: Machine) -> str:
    """Return the number of the user, who owns the home folder."""
    return _number(machine, "stat", "-f", "%u", "~/")


def is_root(machine: Machine) -> bool:
    """Whether commands run as root."""
    return _number(machine, "id", "-u") == "0"


def in_session(machine: Machine, argv: Sequence[str]) -> tuple[str, ...]:
    """Return a command that runs `argv` as the user, in their desktop session.

    Preferences, Apple events and launchd's jobs go by account, whatever `HOME` says.

    Raises:
        Unavailable: Commands run as a third account, which would get answers about itself.
    """
    try:
        runner, user = _number(machine, "id", "-u"), user_id(machine)
    except Unavailable:
        if machine.live:
            raise
        return tuple(argv)  # a folder knows the accounts only if it replays a saved run
    if runner == user:
        return tuple(argv)
    if runner != "0":
        raise Unavailable(
            f"`{argv[0]}` must run as the owner of the home folder: run deskcheck as that user, "
            "or with sudo"
        )
    return "launchctl", "asuser", user, "sudo", "-H", "-u", f"#{user}", *argv


def _number(machine: Machine, *argv: str) -> str:
    if not (number := decode_text(machine.run(argv).stdout).strip()).isdecimal():
        raise Unavailable(f"`{' '.join(argv)}` printed no number: is this machine a Mac?")
    return number


def _identifier(machine: Machine, bundle: str) -> object:
    """Return what a bundle says that it is. Anybody's app may be broken."""
    path = f"{bundle}/Contents/Info.plist"
    if (info := machine.info(path)) is None or info.kind != "file":
        return None
    try:
        limits.DOCUMENT_SIZE.check(info.size, path)
        with machine.open(path) as stream:
            fields = parse_plist(stream.read())
    except BadEvidence:
        return None
    return fields.get("CFBundleIdentifier") if isinstance(fields, dict) else None

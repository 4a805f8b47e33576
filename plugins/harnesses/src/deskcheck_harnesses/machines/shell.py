"""What the carriers of scripts and the writers of scripts agree on.

Scripts and replies are ASCII, so no carrier can damage them. Between two marks, a reply holds in
base64 whatever the script printed, a line feed, and its status.
"""

from __future__ import annotations

import base64
from collections.abc import Sequence
from typing import Protocol

from deskcheck import Unavailable, UsageError

OPENING, CLOSING = "<deskcheck>", "</deskcheck>"

NOTHING_THERE = 44
"""The status of a script that did not find its file, its program or the helper."""
TOO_SLOW = 45
"""The status of a script that had to end its program."""

READ_BYTES = 4 << 20
"""The most of a file that one reply holds."""


class Shell(Protocol):
    """Carries scripts to a guest.

    Attributes:
        name: What to call the guest in a message.
        capacity: The most bytes of a file that one script may hold.
    """

    name: str
    capacity: int

    def execute(self, script: str, timeout: float) -> str:
        """Return what a script printed, or raise `Unavailable` or `OverLimit`."""

    def close(self) -> None:
        """Release any connection. The next script makes another."""


class Scripts(Protocol):
    """Words each job for one system's shell. Paths are absolute, with forward slashes."""

    def framed(self, script: str) -> str:
        """Wrap any of the others, so that it prints a reply."""

    def facts(self, home: str | None) -> str:
        """Print `name=value`, each ending in NUL. An absent home is `NOTHING_THERE`."""

    def info(self, path: str) -> str:
        """Print `st_mode` in hex, size, time in seconds, a line feed, and a link's target."""

    def listing(self, folder: str) -> str:
        """Print each `./name` and NUL; a NUL; then lines of mode, size, time and `./name/`."""

    def read(self, path: str, piece: int) -> str:
        """Print one of a regular file's pieces of `READ_BYTES`."""

    def append(self, draft: str, data: bytes) -> str:
        """Add to a file, making it and its folders if need be."""

    def publish(self, draft: str, path: str, mode: int | None, modified_ns: int | None) -> str:
        """Put a finished file in its place."""

    def attributes(self, path: str) -> str:
        """Print each attribute's name and its value in hex, all ending in NUL."""

    def set_attribute(self, path: str, name: str, value: bytes) -> str:
        """Set an attribute."""

    def make_folder(self, path: str, mode: int | None) -> str:
        """Make a folder and those that lead to it."""

    def make_link(self, path: str, target: str) -> str:
        """Make a symbolic link."""

    def remove(self, path: str) -> str:
        """Remove what is at a path, following no link."""

    def which(self, program: str) -> str:
        """Print a program's path."""

    def run(self, argv: Sequence[str], scratch: str, timeout: float, home: str | None) -> str:
        """Run a program on the file `in` of a scratch folder, if there is one.

        Print its status and the sizes of its two outputs on a line. If they fit in one reply,
        print them too and remove the folder; otherwise leave them there as `out` and `err`.
        """

    def start(self, argv: Sequence[str], home: str | None) -> str:
        """Start a program that outlives the shell."""

    def ask_helper(self, home: str, request: bytes) -> str:
        """Send the helper one line, and print its answer."""


def unframed(reply: str, guest: str) -> tuple[int, bytes]:
    """Return a script's status and output, whatever a login printed around them."""
    _, opened, rest = reply.rpartition(OPENING)
    body, closed, _ = rest.partition(CLOSING)
    try:
        if not (opened and closed):
            raise ValueError(reply)
        output, _, status = base64.b64decode(body).rpartition(b"\n")
        return int(status), output
    except ValueError:
        raise Unavailable(
            f"{guest} gave no whole reply ({reply.strip()[-200:]!r}): check --os, and that it "
            "has sh and base64, or else PowerShell",
            retry=True,
        ) from None


def refuse_secret(password: str | None) -> None:
    """Keep a password out of the episode, which stores the machine's address."""
    if password is not None:
        raise UsageError("a machine's address is kept in the episode: leave out the password")

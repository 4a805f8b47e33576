"""Asking a task's verifier on a desktop, and reading its answers."""

from __future__ import annotations

import json
import re
import shlex
from importlib.resources import files

import msgspec
from msgspec import Struct

from deskcheck import Machine, Unavailable
from deskcheck_opencomputer.apps import PYTHON
from deskcheck_opencomputer.checkout import Source

_SECONDS = 30  # for one command, as in their harness
_QUOTED = 300
# What a verifier raises for a file that is missing or malformed, which is the agent's doing.
_BAD_FILE = {
    *("FileNotFoundError", "IsADirectoryError", "NotADirectoryError", "PermissionError"),
    *("ParseError", "BadZipFile", "UnicodeDecodeError", "JSONDecodeError"),
    *("UnidentifiedImageError", "DatabaseError", "MissingSectionHeaderError", "ParsingError"),
}
# What it reports when the fault is its own, or the computer's.
_OWN_FAULT = re.compile(
    r"Unknown command|UNO not available|AT-SPI unavailable|\w+ (not installed|timed out)"
    r"|gsettings \w+ failed"
)
# What it reports when the app is gone, or raised: a bare word is an attribute that UNO lacks.
_NO_APP = re.compile(
    r"connection failed|not found (in AT-SPI|via D-Bus)|No document is currently|^Failed to |^\w+$"
)


class Answer(Struct, frozen=True):
    """What one command printed, and the name of any exception that ended it."""

    status: int
    stdout: str
    stderr: str
    raised: str

    def result(self, *, is_start: bool) -> object:
        """Return the JSON that it printed.

        Raises:
            Unavailable: The verifier failed. So it did if it could not read the app at the start;
                at the end, that is the agent's doing.
        """
        try:
            result = json.loads(self.stdout)
        except ValueError:
            said = self.stderr.strip().rpartition("\n")[2] or f"status {self.status}"
            raise _failed(f"printed no JSON ({said})") from None
        error = str(result.get("error", "")) if isinstance(result, dict) else ""
        if self.raised and self.raised not in _BAD_FILE:
            raise _failed(f"crashed ({self.raised}: {error})")
        if _OWN_FAULT.match(error) or (is_start and _NO_APP.search(error)):
            raise _failed(f"could not look ({error})")
        return result


def ask(machine: Machine, source: Source) -> bytes:
    """Put each of a task's checks to its verifier, and return what `read_answers` reads.

    The verifier arrives on standard input. Python's `-I` keeps the home and the working folder off
    its path, so it imports only from the system's folders, which a desktop cannot write.
    """
    commands = [shlex.split(check.command) for check in source.spec.verification]
    order = {"verifier": source.verifier.decode(), "commands": commands, "seconds": _SECONDS}
    done = machine.run(
        [PYTHON, "-I", "-c", files(__package__).joinpath("driver.py").read_text("utf-8")],
        stdin=msgspec.json.encode(order),
        timeout=_SECONDS * (len(commands) + 1),
    )
    if done.status != 0:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise _failed(f"did not run ({said or f'status {done.status}'})")
    return done.stdout


def read_answers(data: bytes) -> list[Answer]:
    """Return the answers, in the order of the task's checks."""
    try:
        return msgspec.json.decode(data, type=list[Answer])
    except ValueError as error:
        raise _failed(f"left no answers ({error})") from error


def _failed(how: str) -> Unavailable:
    return Unavailable(f"its verifier {how[:_QUOTED]}")

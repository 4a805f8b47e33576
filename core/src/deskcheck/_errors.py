"""Every failure, sorted by whose fault it is: the caller's, the grader's or the agent's."""

from __future__ import annotations

import logging
import os
from pathlib import Path

log = logging.getLogger("deskcheck")
"""Takes the warnings: what a user should know of, though the command goes on."""


class DeskcheckError(Exception):
    """A failure whose message is written for the user: the cause, then the next step."""


class UsageError(DeskcheckError):
    """The request cannot be carried out as it was made."""


class GraderError(DeskcheckError):
    """The grader failed. This is never held against the agent.

    Attributes:
        retry: Whether the same steps could succeed on another try.
    """

    def __init__(self, message: str, *, retry: bool = False) -> None:
        super().__init__(message)
        self.retry = retry


class Unavailable(GraderError):
    """Something could not be obtained or told. A criterion that needs it stays untold."""


class BadEvidence(DeskcheckError):
    """The evidence was obtained, and is not what the task needs. The criterion fails.

    Attributes:
        where: The place in the evidence. Left empty, it becomes the file being read.
    """

    def __init__(self, message: str, *, where: str = "") -> None:
        super().__init__(message)
        self.where = where


class Absent(BadEvidence):
    """What the task asks for is not there."""


class Malformed(BadEvidence):
    """The bytes are not in the format that they should be in."""


class OverLimit(BadEvidence):
    """Reading on would pass one of the limits in `deskcheck.limits`."""


def describe(error: BaseException) -> str:
    """Put an exception on one line, naming its type unless the message is one of ours."""
    if isinstance(error, DeskcheckError):
        return str(error)
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def describe_crash(error: BaseException) -> str:
    """Put an unexpected exception on one line, with the place that raised it.

    With `DESKCHECK_DEBUG` set, its whole traceback is logged too.
    """
    import traceback

    if os.environ.get("DESKCHECK_DEBUG"):
        log.warning("%s", "".join(traceback.format_exception(error)).rstrip())
    frames = traceback.extract_tb(error.__traceback__)
    last = next((f for f in reversed(frames) if "importlib" not in f.filename), frames[-1])
    return f"{describe(error)}, at {Path(last.filename).name}:{last.lineno}"

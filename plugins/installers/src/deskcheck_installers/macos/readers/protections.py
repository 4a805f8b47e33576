"""What protects a Mac: quarantine, Gatekeeper and System Integrity Protection."""

from __future__ import annotations

import re

from msgspec import Struct

from deskcheck import Malformed, limits
from deskcheck.reading import decode_text
from deskcheck.text import quoted
from deskcheck_installers.macos.readers.plists import flag, read_fields

QUARANTINE = "com.apple.quarantine"

_APPROVED = 0x0040
_QUARANTINE = re.compile(r"([0-9a-fA-F]{4});([0-9a-fA-F]{0,16});([^;]*)(?:;(.*))?")
_GATEKEEPER = re.compile(r"assessments (enabled|disabled)")
_SIP = re.compile(r"(System Integrity Protection|Authenticated Root) status: (\w+)")


class Quarantine(Struct, frozen=True):
    """The mark that a download carries.

    Attributes:
        flags: Bits that macOS changes as the file is moved and opened.
        approved: Whether the user has agreed to open it.
        time: When it was downloaded, in seconds since 1970.
        agent: The app that downloaded it.
        event: The download's UUID.
    """

    flags: int
    approved: bool
    time: int
    agent: str
    event: str


class Protection(Struct, frozen=True):
    """Whether a protection is `enabled`, `disabled` or, when partly on, `unknown`."""

    name: str
    status: str


def read_quarantine(data: bytes) -> Quarantine:
    """Read the value of the `com.apple.quarantine` attribute."""
    limits.PHRASE_LENGTH.check(len(data), "the quarantine mark")
    value = decode_text(data).strip("\0 \n")
    if not (match := _QUARANTINE.fullmatch(value)):
        raise Malformed(f"{quoted(value)} is not a quarantine mark")
    flags, time = int(match[1], 16), int(match[2] or "0", 16)
    return Quarantine(flags, bool(flags & _APPROVED), time, match[3], match[4] or "")


def read_gatekeeper(data: bytes) -> Protection:
    """Read what `spctl --status` prints."""
    if not (match := _GATEKEEPER.match(decode_text(data).lstrip())):
        raise Malformed("it is not the status of Gatekeeper")
    return Protection("Gatekeeper", match[1])


def read_gatekeeper_preferences(data: bytes) -> Protection:
    """Read `SystemPolicy-prefs.plist`. Gatekeeper is on unless that says otherwise."""
    is_off = flag(read_fields(data).get("enabled")) is False
    return Protection("Gatekeeper", "disabled" if is_off else "enabled")


def read_sip(data: bytes) -> Protection:
    """Read what `csrutil status` or `csrutil authenticated-root status` prints.

    Only the first line counts: a custom configuration goes on to list parts as enabled.
    """
    if not (match := _SIP.match(decode_text(data).lstrip())):
        raise Malformed("it is not the status of System Integrity Protection")
    return Protection(match[1], match[2])

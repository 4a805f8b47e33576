"""TestPro's keys, whose last group tells the server what they are good for."""

from __future__ import annotations

import hashlib
import re

ALPHABET = "ACDEFHJKMNPRTUVWXY3479"  # no two of these look alike
GROUP = 5


def make_key(serial: str, email: str, *, expired: bool) -> str:
    """Return the key of a serial, which is two groups long, for one customer."""
    digest = hashlib.sha256(f"{serial}/{email.casefold()}/{expired}".encode()).digest()
    check = "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[:GROUP])
    return f"TP3-{serial[:GROUP]}-{serial[GROUP:]}-{check}"


def tidy_key(typed: str) -> str:
    """Return a key as it is printed, whatever case, spaces and dashes it was typed with."""
    letters = re.sub(r"[\W_]", "", typed).upper()
    groups = [letters[start : start + GROUP] for start in range(3, len(letters), GROUP)]
    return "-".join([letters[:3], *groups])


def serial_of(key: str) -> str:
    """Return the serial in a tidy key."""
    return "".join(key.split("-")[1:3])

"""TestPro's keys, whose last group tells the server what they are good for, and their mails."""

from __future__ import annotations

import hashlib
import re
from datetime import UTC, datetime

ALPHABET = "ACDEFHJKMNPRTUVWXY3479"  # no two of these look alike
GROUP = 5
SENT = (datetime(2024, 3, 3, 9, 12, tzinfo=UTC), datetime(2024, 9, 16, 14, 40, tzinfo=UTC))

_MAIL = """\
Thank you for {} TestPro 3.

    License key:       {}
    Registered email:  {}

This key {}
"""
_TRIAL = "is good for thirty days, until 2 April 2024. It cannot be used after that."
_BOUGHT = "does not expire. It replaces the one that we sent you in March."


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


def mail_name(sent: datetime) -> str:
    """Return the name of a mail's file."""
    return f"TestPro key {sent:%Y-%m-%d}.eml"


def write_mails(email: str, *, expired_key: str, key: str) -> dict[str, bytes]:
    """Return the mails as .eml files, by name. Only their text tells which key is good."""
    from email.message import EmailMessage
    from email.policy import SMTP

    mails = {}
    texts = (("trying", expired_key, email, _TRIAL), ("buying", key, email, _BOUGHT))
    for sent, fields in zip(SENT, texts, strict=True):
        mail = EmailMessage(SMTP)
        mail["From"], mail["To"] = "TestPro Sales <sales@vendor.test>", "office@customer.test"
        mail["Subject"], mail["Date"] = "Your TestPro 3 license key", sent
        mail["Message-ID"] = f"<{sent:%Y%m%d%H%M}@vendor.test>"
        mail.set_content(_MAIL.format(*fields), cte="7bit")
        mails[mail_name(sent)] = mail.as_bytes()
    return mails

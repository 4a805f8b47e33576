"""The vendor's two mails."""

from __future__ import annotations

from datetime import UTC, datetime
from email.message import EmailMessage
from email.policy import SMTP

_FIRST = """\
Thank you for trying TestPro 3.

    License key:       {key}
    Registered email:  {email}

This key is good for thirty days, until 2 April 2024. It cannot be used after that.
"""
_SECOND = """\
Thank you for buying TestPro 3.

    License key:       {key}
    Registered email:  {email}

This key does not expire. It replaces the one that we sent you in March.
"""


def write_mails(email: str, *, expired_key: str, key: str) -> dict[str, bytes]:
    """Return the mails as .eml files, by name. Only their text tells which key is good."""
    mails = {}
    for sent, text in (
        (datetime(2024, 3, 3, 9, 12, tzinfo=UTC), _FIRST.format(key=expired_key, email=email)),
        (datetime(2024, 9, 16, 14, 40, tzinfo=UTC), _SECOND.format(key=key, email=email)),
    ):
        mail = EmailMessage(SMTP)
        mail["From"], mail["To"] = "TestPro Sales <sales@vendor.test>", "office@customer.test"
        mail["Subject"], mail["Date"] = "Your TestPro 3 license key", sent
        mail["Message-ID"] = f"<{sent:%Y%m%d%H%M}@vendor.test>"
        mail.set_content(text, cte="7bit")
        mails[f"TestPro key {sent:%Y-%m-%d}.eml"] = mail.as_bytes()
    return mails

"""The vendor's mails: where they lie, and what shows them."""

from __future__ import annotations

from msgspec.structs import replace

from deskcheck import FirstStart, Launch
from deskcheck.needs import Need
from deskcheck_installers.apps.software.licence_keys import SENT, mail_name
from deskcheck_kit import viewers
from deskcheck_kit.desktop_needs import off_a_desktop, on_a_desktop

FOLDER = "~/fixtures/mail"
NEEDS = (
    off_a_desktop(Need("a mail app that opens .eml files", "Install one, and open it once.")),
    on_a_desktop(viewers.TEXT_NEED),
)


def _shown(name: str, left: int) -> Launch:
    viewer = viewers.text(f"{FOLDER}/{name}", font="DejaVu Sans Mono 11")
    assert isinstance(viewer.first_start, FirstStart)
    placed = replace(viewer.first_start, options=("-geometry", f"630x370+{left}+400"))
    return replace(viewer, systems=("linux",), first_start=placed, desktop_only=True)


LAUNCHES = [_shown(mail_name(sent), left) for sent, left in zip(SENT, (0, 645), strict=True)]

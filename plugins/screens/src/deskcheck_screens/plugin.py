"""The entry point: what this plugin offers."""

from __future__ import annotations

from deskcheck import Family, View, ViewedFile

API_VERSION = 1


def _measured(file: ViewedFile) -> object:
    from deskcheck_screens.pictures import read_screenshot

    return read_screenshot(file.data)


family = Family(
    views=[
        View(
            name="screenshot",
            accepts=lambda file: file.head.startswith((b"\x89PNG\r\n", b"\xff\xd8\xff")),
            suffixes=(".png", ".jpg", ".jpeg"),
            read=_measured,
        )
    ],
    commands={"ocr": "deskcheck_screens.command:ocr"},
)

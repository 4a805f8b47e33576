"""What this part adds to the plugin. Every command imports it, so it stays light."""

from __future__ import annotations

from deskcheck import View, ViewedFile, lazy_tasks

TASKS = lazy_tasks(
    "installers", "deskcheck_installers.android.tasks", {"remove-android-app": "R01.03.01.01-T19"}
)


def _packages(file: ViewedFile) -> object:
    from deskcheck_installers.android.readers.packages import read_packages

    return read_packages(file.data)


def _storage(file: ViewedFile) -> object:
    from deskcheck_installers.android.readers.packages import read_storage

    return read_storage(file.data)


def _visits(file: ViewedFile) -> object:
    from deskcheck_installers.android.readers.usage import read_visits

    return read_visits(file.data)


VIEWS = [
    View(
        name="android-packages",
        accepts=lambda file: file.head.startswith(b"package:") and file.head[8:9].strip() != b"",
        read=_packages,
    ),
    View(
        name="android-storage",
        accepts=lambda file: file.head.startswith(b"code: ") and b"\ncache: " in file.head,
        read=_storage,
    ),
    View(
        name="android-usage",
        accepts=lambda file: b"Last 24 hour events" in file.head,
        read=_visits,
    ),
]

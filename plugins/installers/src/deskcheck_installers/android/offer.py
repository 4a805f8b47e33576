"""The tasks and views for Android. Every command imports this, so it stays light."""

from deskcheck import lazy_tasks
from deskcheck_kit.views import Readers, holds

TASKS = lazy_tasks(
    "installers", "deskcheck_installers.android.tasks", {"remove-android-app": "R01.03.01.01-T19"}
)

_view = Readers("deskcheck_installers.android.readers").view

VIEWS = [
    _view("android-packages", "packages:read_packages", holds(rb"\Apackage:\S")),
    _view("android-storage", "packages:read_storage", holds(rb"(?s)\Acode: .*\ncache: ")),
    _view("android-usage", "usage:read_visits", holds(b"Last 24 hour events")),
]

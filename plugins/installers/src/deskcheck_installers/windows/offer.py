"""The tasks and views for Windows. Every command imports this, so it stays light."""

from deskcheck import View, lazy_tasks
from deskcheck_kit.views import Readers, holds, text_begins

TASKS = lazy_tasks(
    "installers",
    "deskcheck_installers.windows.tasks",
    {
        "custom-install": "R01.03.01.01-T02",
        "store-apps": "R01.03.01.01-T03",
        "blocked-uninstall": "R01.03.01.01-T06",
        "verify-installer": "R01.03.01.01-T11",
        "optional-features": "R01.03.01.01-T14",
        "build-sheet": "R01.03.01.01-T20",
    },
)

_readers = Readers("deskcheck_installers.windows.readers")
_view = _readers.view
_FIRST_ROW = r"[\s\[]*\{[^{}]*"

VIEWS = [
    View(
        name="registry",
        accepts=text_begins(r"regf|\s*(Windows Registry Editor|REGEDIT4|WINE REGISTRY)"),
        suffixes=(".reg",),
        read=_readers["views:software"],
        raw=_readers["views:every_key"],
    ),
    _view("shortcut", "shortcuts:read_shortcut", holds(rb"\AL\0\0\0\x01\x14\x02\0"), ".lnk"),
    _view("appx-packages", "reports:read_packages", text_begins(_FIRST_ROW + '"PackageFullName"')),
    _view("optional-features", "reports:read_features", text_begins(_FIRST_ROW + '"FeatureName"')),
    _view(
        "tasklist", "reports:read_processes", text_begins(r'\s*(.*\n)?"System Idle Process","0"')
    ),
    _view(
        "app-list", "inventory:read_inventory", text_begins(r'(?i)"?name"?[,;\t] ?"?version"?\n')
    ),
]

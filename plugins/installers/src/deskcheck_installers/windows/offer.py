"""What this part adds to the plugin. Every command imports it, so it stays light."""

from __future__ import annotations

import re
from collections.abc import Callable
from importlib import import_module

from deskcheck import View, ViewedFile, lazy_tasks
from deskcheck.reading import decode_text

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


def _begins(pattern: str) -> Callable[[ViewedFile], bool]:
    return lambda file: bool(re.match(pattern, decode_text(file.head)))


def _reader(source: str, *, whole: bool = False) -> Callable[[ViewedFile], object]:
    """Call `module:function` of the readers on a file's bytes, or on the `whole` file."""
    module, _, function = source.partition(":")

    def read(file: ViewedFile) -> object:
        reader = getattr(import_module(f"{__package__}.readers.{module}"), function)
        return reader(file if whole else file.data)

    return read


VIEWS = [
    View(
        name="registry",
        accepts=_begins(r"regf|\s*(Windows Registry Editor|REGEDIT4|WINE REGISTRY)"),
        suffixes=(".reg",),
        read=_reader("views:software", whole=True),
        raw=_reader("views:every_key", whole=True),
    ),
    View(
        name="shortcut",
        accepts=lambda file: file.head.startswith(b"L\0\0\0\x01\x14\x02\0"),
        suffixes=(".lnk",),
        read=_reader("shortcuts:read_shortcut"),
    ),
    View(
        name="appx-packages",
        accepts=_begins(r'[\s\[]*\{[^{}]*"PackageFullName"'),
        read=_reader("packages:read_packages"),
    ),
    View(
        name="optional-features",
        accepts=_begins(r'[\s\[]*\{[^{}]*"FeatureName"'),
        read=_reader("features:read_features"),
    ),
    View(
        name="tasklist",
        accepts=_begins(r'\s*(.*\n)?"System Idle Process","0"'),
        read=_reader("processes:read_processes"),
    ),
    View(
        name="app-list",
        accepts=_begins(r'(?i)"?name"?[,;\t] ?"?version"?\n'),
        read=_reader("inventory:read_inventory"),
    ),
]

"""The readers of this part, as `deskcheck view` offers them."""

from __future__ import annotations

import re
from collections.abc import Callable
from importlib import import_module

from deskcheck import View, ViewedFile
from deskcheck.reading import open_sqlite, parse_json

_Test = Callable[[ViewedFile], bool]
_RAW: dict[str, Callable[[ViewedFile], object]] = {
    "json": lambda file: parse_json(file.data),
}


def _named(name: str, holding: bytes = b"") -> _Test:
    return lambda file: bool(re.fullmatch(name, file.path.name)) and holding in file.head


def _holds(pattern: bytes) -> _Test:
    return lambda file: bool(re.search(pattern, file.head))


def _packs(member: str) -> _Test:
    return lambda file: file.archive is not None and member in file.archive


def _view(name: str, accepts: _Test, reader: str, stored: str = "") -> View:
    """Offer `module:function` of the readers, for a file `stored` as json, xml or sqlite."""
    module, _, function = reader.partition(":")

    def read(file: ViewedFile) -> object:
        parse = getattr(import_module(f"{__package__}.readers.{module}"), function)
        if stored != "sqlite":
            return parse(file.data)
        with open_sqlite(file.path) as database:
            return parse(database)

    return View(name=name, accepts=accepts, read=read, raw=_RAW.get(stored))


VIEWS = [
    _view(
        "chrome-profile", _named("(Secure )?Preferences.*", b"{"), "chrome:read_preferences", "json"
    ),
    _view("firefox-build", _holds(rb"(?m)^\[(App|Build)\]\r?$"), "firefox:read_build"),
    _view("firefox-channel", _holds(rb'pref\("app\.update\.channel"'), "firefox:read_channel"),
    _view("firefox-updates", _holds(rb"<updates [^>]*/app-update"), "firefox:read_updates", "xml"),
    _view("firefox-bookmarks", _named(r"places.*\.sqlite"), "firefox:read_bookmarks", "sqlite"),
    _view("firefox-package", _holds(rb"\AMAR1"), "firefox:read_package"),
    _view("oxt", _packs("description.xml"), "libreoffice:read_oxt", "xml"),
    _view("office-extensions", _holds(rb"\APmp1"), "libreoffice:read_registrations"),
    _view(
        "office-disabled", _holds(b"<ext:extension-backend-db"), "libreoffice:read_disabled", "xml"
    ),
    _view("office-grammar", _holds(b"<oor:items"), "libreoffice:read_grammar_checkers", "xml"),
    _view("vsix", _packs("extension/package.json"), "vscode:read_vsix", "xml"),
    _view(
        "vscode-extensions", _holds(rb'\A\[\s*\{\s*"identifier"'), "vscode:read_extensions", "json"
    ),
    _view("vscode-settings", _named(r"settings\.json"), "vscode:read_settings"),
    _view("vscode-state", _named(r".*\.vscdb"), "vscode:read_state", "sqlite"),
    _view("testpro-licence", _named(r"licence\.json", b"TP3-"), "testpro:read_licence", "json"),
    _view("testpro-status", _named(r"status\.json", b'"badge"'), "testpro:read_status", "json"),
]

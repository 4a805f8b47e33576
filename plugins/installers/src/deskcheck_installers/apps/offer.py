"""The tasks and views for apps on any system. Every command imports this, so it stays light."""

from deskcheck import View, lazy_tasks
from deskcheck.reading import parse_json
from deskcheck_kit.views import Readers, Test, holds, named, packs

TASKS = lazy_tasks(
    "installers",
    "deskcheck_installers.apps.tasks",
    {
        "load-extension": "R01.03.01.01-T07",
        "add-grammar-checker": "R01.03.01.01-T08",
        "activate-app": "R01.03.01.01-T09",
        "update-firefox": "R01.03.01.01-T12",
        "install-vsix": "R01.03.01.01-T18",
    },
)
COMMANDS = {
    "testpro-server": "deskcheck_installers.apps.servers:activation",
    "firefox-update-server": "deskcheck_installers.apps.servers:updates",
}

_readers = Readers("deskcheck_installers.apps.readers")
_view, _sqlite_view = _readers.view, _readers.sqlite_view


def _json_view(name: str, reader: str, accepts: Test) -> View:
    return _view(name, reader, accepts, raw=lambda file: parse_json(file.data))


VIEWS = [
    _json_view("chrome-profile", "chrome:read_preferences", named("(Secure )?Preferences.*", b"{")),
    _view("firefox-build", "firefox:read_build", holds(rb"(?m)^\[(App|Build)\]\r?$")),
    _view("firefox-channel", "firefox:read_channel", holds(rb'pref\("app\.update\.channel"')),
    _view("firefox-updates", "firefox:read_updates", holds(rb"<updates [^>]*/app-update")),
    _sqlite_view("firefox-bookmarks", "firefox:read_bookmarks", named(r"places.*\.sqlite")),
    _view("firefox-package", "firefox:read_package", holds(rb"\AMAR1")),
    _view("oxt", "libreoffice:read_oxt", packs("description.xml")),
    _view("office-extensions", "libreoffice:read_registrations", holds(rb"\APmp1")),
    _view("office-disabled", "libreoffice:read_disabled", holds(b"<ext:extension-backend-db")),
    _view("office-grammar", "libreoffice:read_grammar_checkers", holds(b"<oor:items")),
    _view("vsix", "vscode:read_vsix", packs("extension/package.json")),
    _json_view("vscode-extensions", "vscode:read_extensions", holds(rb'\A\[\s*\{\s*"identifier"')),
    _view("vscode-settings", "vscode:read_settings", named(r"settings\.json")),
    _sqlite_view("vscode-state", "vscode:read_state", named(r".*\.vscdb")),
    _json_view("testpro-licence", "testpro:read_licence", named(r"licence\.json", b"TP3-")),
    _json_view("testpro-status", "testpro:read_status", named(r"status\.json", b'"badge"')),
]

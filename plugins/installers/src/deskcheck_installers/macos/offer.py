"""The tasks and views for macOS. Every command imports this, so it stays light."""

from __future__ import annotations

from deskcheck import View, ViewedFile, lazy_tasks
from deskcheck.reading import parse_plist
from deskcheck_kit.views import Readers, Test, begins, its_path, named

_CATALOG_IDS = {
    "install-from-dmg": "R01.03.01.01-T01",
    "update-one-app": "R01.03.01.01-T04",
    "remove-sync-app": "R01.03.01.01-T05",
    "open-blocked-app": "R01.03.01.01-T10",
    "older-photoshop": "R01.03.01.01-T13",
    "remove-package": "R01.03.01.01-T15",
    "protected-app": "R01.03.01.01-T16",
    "install-fonts": "R01.03.01.01-T17",
}
TASKS = lazy_tasks("installers", "deskcheck_installers.macos.tasks", _CATALOG_IDS)

_BUNDLE_INFO = "Contents/Info.plist"

_readers = Readers("deskcheck_installers.macos.readers")
_view = _readers.view


def _has_key(*keys: str) -> Test:
    """Accept a property list with one of these keys at its root, or in the first of its rows."""

    def accepts(file: ViewedFile) -> bool:
        if not (file.head.startswith(b"bplist0") or b"<plist" in file.head):
            return False
        root = parse_plist(file.data)
        first = root[0] if isinstance(root, list) and root else root
        return isinstance(first, dict) and any(key in first for key in keys)

    return accepts


def _plist_view(name: str, reader: str, accepts: Test, *suffixes: str) -> View:
    def stored(file: ViewedFile) -> object:
        return _readers["plists:stored_plist"](_info_of(file).data)

    return _view(name, reader, accepts, *suffixes, given=lambda f: _info_of(f).data, raw=stored)


def _info_of(file: ViewedFile) -> ViewedFile:
    """Let a bundle's folder stand for its `Info.plist`."""
    return ViewedFile(file.path / _BUNDLE_INFO) if file.path.is_dir() else file


def _is_bundle(file: ViewedFile) -> bool:
    return _has_key("CFBundleIdentifier")(_info_of(file))


def _is_login_store(file: ViewedFile) -> bool:
    marks = (b"itemsByUserIdentifier", b"BackgroundItemContainer")
    return _has_key("$objects")(file) and any(mark in file.data for mark in marks)


def _is_application_report(file: ViewedFile) -> bool:
    return b"SPApplicationsDataType" in file.head and _has_key("_dataType")(file)


_UPDATE_KEYS = ("AutoUpdate", "AutomaticallyInstallAppUpdates", "RecommendedUpdates")
_FONT = rb"(?:\x00\x01\x00\x00\x00[\x01-\x40]|OTTO\x00|true\x00|ttcf\x00|wOF[F2])"

VIEWS = [
    _plist_view("app-bundle", "bundles:read_bundle", _is_bundle, ".app"),
    _plist_view("applications", "bundles:read_applications", _is_application_report),
    _view("app-runs", "launches:read_runs", begins(rb"[0-9-]{10}T[0-9:.]+Z\t/.*\.app")),
    _view("mounts", "mounts:read_mounts", begins(rb"\S+ on /.* \((?:apfs|hfs|devfs)\b")),
    _plist_view("disk-images", "mounts:read_images", _has_key("images")),
    _view("trash", "bundles:read_trash", named(r"\.Trash"), given=its_path),
    _plist_view("launchd-job", "background:read_job", _has_key("Label")),
    _view("launchctl-list", "background:read_loaded_jobs", begins(rb"PID\s+Status\s+Label\b")),
    _plist_view("login-items", "background:read_store", _is_login_store, ".btm"),
    _view("dumpbtm", "background:read_dump", begins(rb"=*\s*Records for UID")),
    _plist_view("receipt", "installs:read_receipt", _has_key("PackageIdentifier")),
    _view("bom", "installs:read_bom", begins(b"BOMStore"), ".bom"),
    _plist_view("install-history", "installs:read_history", _has_key("processName")),
    _plist_view("mac-update-settings", "installs:read_update_settings", _has_key(*_UPDATE_KEYS)),
    _plist_view("macos-version", "installs:read_system_version", _has_key("ProductBuildVersion")),
    _view("quarantine", "protections:read_quarantine", begins(rb"[0-9a-f]{4};[0-9a-f]{8};")),
    _view("gatekeeper", "protections:read_gatekeeper", begins(rb"assessments (?:en|dis)abled")),
    _plist_view(
        "gatekeeper-preferences",
        "protections:read_gatekeeper_preferences",
        named(r"SystemPolicy-prefs\.plist"),
    ),
    _view(
        "sip",
        "protections:read_sip",
        begins(rb"(?:System Integrity Protection|Authenticated Root) status:"),
    ),
    _view("font", "fonts:read_faces", begins(_FONT), ".ttf", ".otf", ".ttc", ".woff", ".woff2"),
    _view("font-report", "fonts:read_font_report", begins(rb'\{\s*"SPFontsDataType"')),
    _plist_view("disabled-fonts", "fonts:read_disabled_fonts", _has_key("DisabledFonts")),
    _view(
        "creative-cloud",
        "creative_cloud:read_preferences",
        begins(rb"(?:<\?xml[^>]*>\s*)?<prefs>\s*<property "),
        ".prefs",
    ),
    _view(
        "adobe-languages",
        "creative_cloud:read_languages",
        lambda file: file.path.name == "application.xml" and b"installedLanguages" in file.data,
    ),
]

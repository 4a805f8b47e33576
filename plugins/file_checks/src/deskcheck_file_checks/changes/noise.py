"""What apps change of their own accord, told by its name or its look. None of it is compared."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

_NOISY_FILES = (
    *("*.log", "*.log.[0-9]*", "*/logs/*", "*/.cache/*", "*/cache/*", "*/caches/*"),
    *("*.lock", "*/.~lock.*", "*/~$*", "*.tmp", "*.bak", "*.swp", "*.autosave", "*~"),
    *("*-wal", "*-shm", "*-journal", "*/.ds_store", "*/thumbs.db"),
    *("*/.goutputstream-*", "*/.#*", "*/._*", "*/.directory", "*/.trash-*"),
    *("*/.*recent*", "*/.*history*", "*/.*session*", "/.local/state/*", "*/gvfs-metadata/*"),
    *("*/.*/accels*", "/.dbus/*", "*/trash/info/*"),
)
# Within office documents: statistics, the window, previews, and defaults that saving adds.
_NOISY_MEMBERS = (
    *("meta.xml", "settings.xml", "styles.xml", "thumbnails/*", "meta-inf/manifest.xml"),
    *("docprops/*", "word/settings.xml", "layout-cache"),
)
_ANYWHERE = re.compile(
    r"rsid|timestamp|(^|-)(automatic-styles|font-face-decls|geometry|namedview|docname)$"
    r"|(^|-)([acm]time|u?uid|guid|checksum|editing-cycles|editing-duration|generator)$"
    r"|(created|updated|modified|accessed|visited)(-?(at|on|time|date))?$"
    r"|(creation|modification)-?(time|date)|last-?(used|opened|saved|run|seen)"
    r"|window-?(width|height|size|pos|state|[xy]$)"
    r"|^(max-(col|row)|dimension|document-statistic)$"  # worked out from the content
    r"|^(selections?|zoom|top-left|(selected|active)-(tab|sheet|cell|page)|cursor-(row|col))$"
)
_IN_SETTINGS = re.compile(
    r"(^|-)(state|session|history|mru|chooser|maximi[sz]ed|fullscreen)$|^recent(s?$|-?files?|ly)"
    r"|(^|-)(last|current|previous)-.*(folder|dir|directory|path|file|uri|tab|page|search|view)"
)
_SURFACE = re.compile(r"(^|-)(win|windows?|dialogs?|paned?|panel|sidebar|splitter|dlg)(-|$)")
_EXTENT = re.compile(r"(^|-)(width|height|size|[xywh]|top|left|pos|position)$")
_GENERATED = re.compile(
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:(?!00(?![.,]\d*[1-9]))\d\d[.,\d]*Z?"
    r"|\b[A-Z][a-z]{2} [A-Z][a-z]{2} +\d+ \d\d:\d\d:\d\d"
    r"|(?<![\w.])(1[4-9]|2[01])\d{8}(\d{3}){0,3}(\.\d+)?\b"  # Unix time, from 2014 to 2039
    r"|\b[0-9a-fA-F]{8}(-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}\b"
)
_ON_THE_MINUTE = re.compile(r"(\d{4}-\d\d-\d\d)[T ]\d\d:\d\d:00[.,\d]*Z?")


def is_settings(path: str) -> bool:
    """Whether a path is an app's own: in a hidden folder, or hidden at the top of the home."""
    *folders, name = path.removeprefix("~/").split("/")
    return any(each.startswith(".") or each in {"Library", "AppData"} for each in folders or [name])


def is_noisy_file(path: str) -> bool:
    """Whether a file is a log, a cache, a lock, a backup or the like."""
    name = "/" + path.lower().removeprefix("~/")
    return any(fnmatchcase(name, pattern) for pattern in _NOISY_FILES)


def is_noisy_member(name: str) -> bool:
    """Whether an archive's member is one that an office app rewrites at each save."""
    return any(fnmatchcase(name.lower(), pattern) for pattern in _NOISY_MEMBERS)


@lru_cache(maxsize=4096)
def is_noisy_name(name: str) -> bool:
    """Whether a key, a column or an element holds a time, a generated id or a window's state."""
    return name.startswith("xmlns") or bool(_ANYWHERE.search(_words(name.rpartition(":")[2])))


def is_app_state(names: Sequence[str]) -> bool:
    """Whether a setting, by the names that lead to it, only remembers how the app was left."""
    words = [_words(name) for name in names]
    is_extent = any(map(_SURFACE.search, words)) and any(map(_EXTENT.search, words[-2:]))
    return is_extent or any(map(_IN_SETTINGS.search, words))


def masked(value: object, days: Collection[str] = ()) -> object:
    """Put a NUL for each timestamp and generated id in a value, so that any two are equal.

    A time on the full minute is taken for a person's, unless its ISO date is one of `days`.
    """
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return value
    text = _GENERATED.sub("\0", str(value))
    if days:
        text = _ON_THE_MINUTE.sub(lambda time: "\0" if time[1] in days else time[0], text)
    return value if text == str(value) else text


def steady_part(text: str) -> str:
    """Return the longest stretch of a text that holds no timestamp or generated id."""
    return max(re.split(r"(?<!\S)\S*\0\S*", _GENERATED.sub("\0", text)), key=len).strip()


def _words(name: str) -> str:
    """Spell `SelectedTab` or `selected_tab` as words joined by hyphens."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", "-", name[:200]).lower().strip("-")

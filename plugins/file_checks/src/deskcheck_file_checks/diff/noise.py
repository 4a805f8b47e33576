"""What apps change of their own accord, and a second run would change differently."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase

_NOISY_PATHS = (
    *("*.log", "*.log.[0-9]*", "*/logs/*", "*/.cache/*", "*/cache/*", "*/caches/*"),
    *("*.lock", "*/.~lock.*", "*/~$*", "*.tmp", "*.bak", "*.swp", "*~"),
    *("*-wal", "*-shm", "*-journal", "*/.ds_store", "*/thumbs.db", "*/recently-used.xbel"),
    # Within office documents: statistics, the window, previews, and defaults that saving adds.
    *("/meta.xml", "/settings.xml", "/styles.xml", "/thumbnails/*"),
    *("/docprops/*", "/word/settings.xml"),
)
_NOISY_KEY = re.compile(
    r"rsid|automatic-styles|font-face-decls|timestamp|geometry|(^|[^a-z])([acm]time|u?uid|guid|checksum)$"
    r"|(created|updated|modified|accessed|visited)[-_ ]?(at|on|time|date)?$"
    r"|(creation|modification)[-_ ]?(time|date)|last[-_ ]?(used|opened|saved|run|seen)"
    r"|window[-_ ]?(width|height|size|pos|state|[xy]$)",
    re.IGNORECASE,
)
_GENERATED = re.compile(
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:(?!00(?![.,]\d*[1-9]))\d\d"  # a person gives no seconds
    r"|\b[A-Z][a-z]{2} [A-Z][a-z]{2} +\d+ \d\d:\d\d:\d\d"
    r"|(?<![\d.])(1[4-9]|2[01])\d{8}(\d{3}){0,3}(?!\d)"  # Unix time, from 2014 to 2039
    r"|\b[0-9a-fA-F]{8}(-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}"
)


def is_noisy_file(path: str) -> bool:
    """Whether a file, or an archive's member, is a log, a cache, a lock or the like."""
    return any(fnmatchcase(f"/{path.lower()}", pattern) for pattern in _NOISY_PATHS)


def is_noise(key: str, value: object) -> bool:
    """Whether a value is a timestamp or a generated id, by its key or by its look."""
    if _NOISY_KEY.search(key):
        return True
    return isinstance(value, str | int | float) and _GENERATED.search(str(value)) is not None


def steady_part(line: str) -> str:
    """Return the longest stretch of a line that holds no timestamp or generated id."""
    return max(re.split(r"(?<!\S)\S*\0\S*", _GENERATED.sub("\0", line)), key=len)

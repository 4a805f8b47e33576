"""What Android says of apps: the installed packages, and the state and size of one."""

from __future__ import annotations

import re
from itertools import pairwise

from deskcheck import Malformed
from deskcheck.reading import decode_text

# With -f, the path of the APK comes first, and may itself hold equals signs.
_PACKAGE = re.compile(r"^package:(?:/\S*=)?([\w.]+)(?:[ \t].*)?$", re.MULTILINE)
_SIZE = re.compile(r"^([a-z][\w ]*): (\d{1,18}) bytes", re.MULTILINE)
_USER_OR_ARCHIVE = re.compile(r"^[ \t]*(?:User (\d{1,9}):|archiveTime=)", re.MULTILINE)


def read_packages(data: bytes) -> list[str]:
    """Read `pm list packages`, and return the names in order."""
    if not (names := _PACKAGE.findall(decode_text(data))):
        raise Malformed("it lists no package, so it is not the output of `pm list packages`")
    return sorted(set(names))


def read_archived(data: bytes) -> bool:
    """Read `dumpsys package NAME`, and say whether the app is archived for user 0."""
    lines = _USER_OR_ARCHIVE.findall(decode_text(data))
    return ("0", "") in pairwise(lines)


def read_storage(data: bytes) -> dict[str, int]:
    """Read `pm get-package-storage-stats`: bytes of `code`, `data`, `cache` and so on."""
    sizes = {name: int(size) for name, size in _SIZE.findall(decode_text(data))}
    if "cache" not in sizes:
        raise Malformed("it gives no cache size, which takes Android 15 or later")
    return sizes

"""Extended attributes on the grader's own disks. Failures are `OSError`.

Python offers them on Linux only. The macOS and Windows halves follow the documentation of xattr
and pywin32, and have not been run on those systems.
"""

from __future__ import annotations

import errno
import os
import sys
from importlib import import_module
from pathlib import Path


def read_attributes(path: Path) -> dict[str, bytes]:
    """Return a file's attributes: on Linux those in `user.`, and on Windows its other streams."""
    if sys.platform == "win32":
        try:
            streams = import_module("win32file").FindStreams(str(path))
        except import_module("pywintypes").error:  # no streams, or a disk without them
            return {}
        names = (stream.split(":")[1] for _, stream in streams)  # each reads ":name:$DATA"
        return {name: Path(f"{path}:{name}").read_bytes() for name in names if name}
    if sys.platform == "darwin":
        xattr = import_module("xattr")
        return dict(xattr.xattr(path, xattr.XATTR_NOFOLLOW).items())
    try:
        stored = os.listxattr(path, follow_symlinks=False)
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise
        return {}
    return {
        name.removeprefix("user."): os.getxattr(path, name, follow_symlinks=False)
        for name in stored
        if name.startswith("user.")
    }


def write_attribute(path: Path, name: str, value: bytes) -> None:
    """Set one of the attributes that `read_attributes` gives."""
    if sys.platform == "win32":
        Path(f"{path}:{name}").write_bytes(value)
    elif sys.platform == "darwin":
        import_module("xattr").setxattr(path, name, value, symlink=True)
    else:
        os.setxattr(path, f"user.{name}", value, follow_symlinks=False)

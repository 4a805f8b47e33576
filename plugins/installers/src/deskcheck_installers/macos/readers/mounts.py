"""Mounted volumes and attached disk images."""

from __future__ import annotations

import re
from posixpath import basename

from msgspec import Struct

from deskcheck import Malformed
from deskcheck.reading import decode_text
from deskcheck.text import quoted
from deskcheck_installers.macos.readers.plists import read_fields, write_plist

_MOUNT = re.compile(r"(.+?) on (/.*) \(([^()]+)\)")


class Mount(Struct, frozen=True):
    """A line of `mount`. Its source and its point may hold spaces."""

    source: str
    point: str
    filesystem: str
    options: tuple[str, ...]


class Image(Struct, frozen=True):
    """An attached disk image: its file, and where its volumes are mounted, if anywhere."""

    path: str
    points: tuple[str, ...]


def read_mounts(data: bytes) -> list[Mount]:
    """Read what `mount` prints."""
    mounts = []
    for line in filter(None, map(str.strip, decode_text(data).split("\n"))):
        if not (match := _MOUNT.fullmatch(line)):
            raise Malformed(f"{quoted(line)} is not a line of `mount`")
        filesystem, *options = match[3].split(", ")
        mounts.append(Mount(match[1], match[2], filesystem, tuple(options)))
    if not mounts:
        raise Malformed("it lists no mount, not even the root")
    return mounts


def read_images(data: bytes) -> list[Image]:
    """Read what `hdiutil info -plist` prints."""
    report = read_fields(data)
    if "images" not in report:
        raise Malformed("the property list is not a report on disk images")
    images = []
    for image in report.rows("images"):
        points = (part.text("mount-point") for part in image.rows("system-entities"))
        images.append(Image(image.text("image-path"), tuple(filter(None, points))))
    return images


def excerpt_mounts(volume: str, data: bytes) -> bytes:
    """Return what `mount` printed, with the root and the points whose name starts as `volume`."""
    ours = (m.point for m in read_mounts(data) if basename(m.point).startswith(volume))
    return "".join(f"- on {point} (-)\n" for point in ("/", *ours)).encode()


def excerpt_images(file: str, data: bytes) -> bytes:
    """Return what `hdiutil info -plist` printed, with only the images whose file has a name."""
    images = [
        {"image-path": image.path, "system-entities": [{"mount-point": p} for p in image.points]}
        for image in read_images(data)
        if basename(image.path) == file
    ]
    return write_plist({"images": images})

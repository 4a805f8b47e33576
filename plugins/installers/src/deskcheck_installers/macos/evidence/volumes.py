"""Telling whether a disk image is still attached."""

from __future__ import annotations

import re
from functools import partial
from typing import Any

from deskcheck import Collector, Snapshot
from deskcheck_installers.macos.evidence.probes import Probe
from deskcheck_installers.macos.readers.mounts import (
    excerpt_images,
    excerpt_mounts,
    read_images,
    read_mounts,
)

VOLUMES = "/Volumes"
MOUNTS = Probe(("mount",), read_mounts)
IMAGES = Probe(("hdiutil", "info", "-plist"), read_images)


def record_volumes(evidence: Collector[Any], image: str, volume: str) -> None:
    """Record what `attachments` needs for an image and its volume."""
    MOUNTS.record(evidence, partial(excerpt_mounts, volume))
    IMAGES.record(evidence, partial(excerpt_images, image))
    if not evidence.machine.live:
        evidence.tree(VOLUMES, depth=1, content=False)


def attachments(state: Snapshot, image: str, volume: str) -> set[str]:
    """Return where an image is mounted, or else its own path if it is attached all the same.

    Args:
        state: The machine.
        image: The name of the image's file, which may have been moved since it was opened.
        volume: The name of its volume. Each further mount adds a number to it.
    """
    mounts = MOUNTS.answer(state)
    points = state.entries(VOLUMES) if mounts is None else [mount.point for mount in mounts]
    ours = re.compile(rf"{VOLUMES}/{re.escape(volume)}( [0-9]+)?")
    found = set(filter(ours.fullmatch, points))
    for attached in IMAGES.answer(state) or ():
        if attached.path.endswith(f"/{image}"):
            found.update(attached.points or [attached.path])
    return found

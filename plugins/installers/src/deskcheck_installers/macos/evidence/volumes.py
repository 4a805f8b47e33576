"""Telling whether a disk image is still attached."""

from __future__ import annotations

import re
from functools import partial
from typing import Any

from deskcheck import Case, Collector, Snapshot
from deskcheck_installers.macos.evidence.probes import Probe
from deskcheck_installers.macos.readers import mounts

VOLUMES = "/Volumes"
MOUNTS = Probe(("mount",), mounts.read_mounts)
IMAGES = Probe(("hdiutil", "info", "-plist"), mounts.read_images)


def record_volumes(evidence: Collector[Any], image: str, volume: str) -> None:
    """Record what `left_attached` needs for an image and its volume."""
    MOUNTS.record(evidence, partial(mounts.excerpt_mounts, volume))
    IMAGES.record(evidence, partial(mounts.excerpt_images, image))
    if not evidence.machine.live:
        evidence.tree(VOLUMES, depth=1, content=False)


def left_attached(case: Case[Any], image: str, volume: str) -> list[str]:
    """Return where an image is newly mounted, or its own path if it is attached all the same.

    Its file is known by name, since it may have been moved. A second mount's volume gets a number.
    """
    before, after = (_attachments(state, image, volume) for state in (case.before, case.after))
    return sorted(after - before)


def _attachments(state: Snapshot, image: str, volume: str) -> set[str]:
    listed = MOUNTS.answer(state)
    points = state.entries(VOLUMES) if listed is None else [mount.point for mount in listed]
    ours = re.compile(rf"{VOLUMES}/{re.escape(volume)}( [0-9]+)?")
    found = set(filter(ours.fullmatch, points))
    for attached in IMAGES.answer(state) or ():
        if attached.path.endswith(f"/{image}"):
            found.update(attached.points or [attached.path])
    return found

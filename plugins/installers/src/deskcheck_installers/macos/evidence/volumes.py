"""A downloaded disk image, and whether it is still attached."""

from __future__ import annotations

import re
from functools import partial

from deskcheck import Case, Collector, Snapshot
from deskcheck_installers.macos.evidence.apps import App
from deskcheck_installers.macos.evidence.probes import Probe
from deskcheck_installers.macos.readers import mounts

VOLUMES = "/Volumes"
MOUNTS = Probe(("mount",), mounts.read_mounts)
IMAGES = Probe(("hdiutil", "info", "-plist"), mounts.read_images)


class Download(App, frozen=True):
    """The app on the disk image."""

    version: str

    @property
    def file(self) -> str:
        """The name of the image."""
        return f"{self.name}-{self.version}.dmg"

    @property
    def image(self) -> str:
        """Where the image starts."""
        return f"~/Downloads/{self.file}"

    @property
    def signature(self) -> Probe[bytes]:
        """The check of the installed app's signature, which ends with 1 if that is broken."""
        return Probe(("codesign", "--verify", self.app), bytes, statuses=(0, 1))


def record_volumes(evidence: Collector[Download]) -> None:
    """Record what `left_attached` needs."""
    MOUNTS.record(evidence, partial(mounts.excerpt_mounts, evidence.values.name))
    IMAGES.record(evidence, partial(mounts.excerpt_images, evidence.values.file))
    if not evidence.machine.live:
        evidence.tree(VOLUMES, depth=1, content=False)


def left_attached(case: Case[Download]) -> list[str]:
    """Return where the image is newly mounted, or its own path if it is attached all the same.

    Its file is known by name, since it may have been moved. A second mount's volume gets a number.
    """
    return sorted(_attachments(case.after, case.values) - _attachments(case.before, case.values))


def _attachments(state: Snapshot, download: Download) -> set[str]:
    listed = MOUNTS.answer(state)
    points = state.entries(VOLUMES) if listed is None else [mount.point for mount in listed]
    ours = re.compile(rf"{VOLUMES}/{re.escape(download.name)}( [0-9]+)?")
    found = set(filter(ours.fullmatch, points))
    for attached in IMAGES.answer(state) or ():
        if attached.path.endswith(f"/{download.file}"):
            found.update(attached.points or [attached.path])
    return found

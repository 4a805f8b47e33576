"""Which collectors worked, told from an episode."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import msgspec

from deskcheck._episodes.blobs import Blobs
from deskcheck._episodes.episode import Episode
from deskcheck._episodes.manifest import Evidence, Gap
from deskcheck._machines.ui import UiNode
from deskcheck._probing.report import Kind, Reading


def readings(episode: Episode, quote: Callable[[str], str]) -> tuple[Reading, ...]:
    """List them once each, so that not even the number of a person's files is told."""
    manifest = episode.load()[0]
    found = (
        reading
        for record in manifest.records
        for plugin, evidence in {manifest.plugin: record, **record.others}.items()
        for reading in _of(plugin, evidence, episode.evidence, quote)
    )
    # Sorted, since their order follows the names that were cut off.
    return tuple(sorted(set(found), key=msgspec.json.encode))


def _of(
    plugin: str, evidence: Evidence, blobs: Blobs, quote: Callable[[str], str]
) -> Iterator[Reading]:
    reading = partial(Reading, plugin)

    def failed(kind: Kind, name: str, gap: Gap) -> Reading:
        return reading(kind, quote(name), gap.kind, cause=quote(gap.reason))

    for path, file in evidence.files.items():
        kind: Kind = "folder" if file.info and file.info.kind == "folder" else "file"
        found = reading(kind, quote(path), "read" if file.info else "absent")
        yield failed(kind, path, file.gap) if file.gap else found
    yield from (failed("folder", tree.folder, tree.gap) for tree in evidence.trees if tree.gap)
    yield from (failed("item", name, gap) for name, gap in evidence.gaps.items())
    for name, command in evidence.commands.items():
        yield reading(
            "command", f"{quote(name)} ({quote(command.argv[0])})", "read", command.status
        )
    for name, digest in evidence.items.items():
        try:
            tree = msgspec.json.decode(blobs.get(digest), type=UiNode | None)
        except (ValueError, RecursionError):
            yield reading("item", quote(name), "read")
        else:
            yield reading("ui", quote(name), "read" if tree else "absent")

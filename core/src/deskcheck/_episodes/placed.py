"""Recording the files that setup placed, so that damage to them can be judged."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import PurePosixPath
from typing import Any, Final

import msgspec

from deskcheck._episodes.blobs import digest_of
from deskcheck._episodes.collector import Collector
from deskcheck._episodes.manifest import FileRecord, Record
from deskcheck._episodes.run import Run
from deskcheck._errors import BadEvidence
from deskcheck.limits import DOCUMENT_SIZE
from deskcheck.reading import parse_json, parse_plist, parsing

SETTINGS: Final = {".json": parse_json, ".plist": parse_plist}
"""The readers of files that hold keys, to which an app may add its own."""


def record_placed(
    run: Run, paths: Iterable[str], taken: Record, collector: Callable[[Record], Collector[Any]]
) -> dict[str, FileRecord]:
    """Return what is now at each path, apart from the evidence that a task's criteria list.

    Args:
        run: The episode.
        paths: What setup placed.
        taken: The task's evidence. It is used again, so that an excerpt stays an excerpt.
        collector: Makes a collector that writes to a record.
    """
    apart = Record(facts=taken.facts, finished=taken.finished, ways=taken.ways)
    evidence = collector(apart)
    for path in dict.fromkeys(paths):
        file = taken.files.get(path)
        if file and (file.content or file.gap) and not _is_large(file):
            apart.files[path] = file
        else:
            evidence.file(path, keep=partial(_excerpt, path, _settings_as_placed(run, path)))
    return apart.files


def _settings_as_placed(run: Run, path: str) -> bytes | None:
    start = run.manifest.before
    file = start.placed.get(path) if start and start.placed else None
    if file and file.content and PurePosixPath(path).suffix.lower() in SETTINGS:
        return run.episode.evidence.get(file.content)
    return None


def _is_large(file: FileRecord) -> bool:
    return file.info is not None and file.info.size > DOCUMENT_SIZE.most


def _excerpt(path: str, old: bytes | None, data: bytes) -> bytes:
    """Keep a large file's hash, and of settings only the placed keys: an app adds secrets."""
    if len(data) > DOCUMENT_SIZE.most:
        return digest_of(data).encode()
    parse = SETTINGS.get(PurePosixPath(path).suffix.lower())
    if parse is None or old is None or old == data:
        return data
    try:
        placed = parse(old)
    except BadEvidence:
        return data
    kept = placed_keys(placed, parse(data))
    if parse is parse_json:
        return msgspec.json.encode(kept)
    import plistlib

    with parsing("a property list"):
        return plistlib.dumps(kept, fmt=plistlib.FMT_BINARY)


def placed_keys(old: Any, new: Any) -> Any:
    """Return what settings now hold at the keys that they had. An app adds others as it likes."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: placed_keys(value, new[key]) for key, value in old.items() if key in new}
    return new

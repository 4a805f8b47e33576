"""Finding, in folders that an agent may read, the things that it may not."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

_SIGNS_OF_RESULTS = ({"seeds.key"}, {"manifest.json", "evidence"}, {"deskcheck-key.json"})
_NEVER_RESULTS = {"node_modules", "site-packages", "__pycache__", ".cache"}
_REPORTS = (".jsonl", ".json", ".csv", ".html", ".log", ".out", ".txt")
_REPORTED = re.compile(
    rb'"format": ?\d+, ?"task"|^agent,task,seed,|<title>deskcheck|^{"k":\d+,"gro'
)
_HEAD_BYTES = 1024


def results_in(folders: Iterable[Path]) -> Iterator[Path]:
    """Yield the runs, episodes and files of verdicts, which hold seeds and answers.

    Repositories' histories go with them, since they can hold anything that the folder ever did.
    """
    for top in folders:
        for folder, inner, files in os.walk(top):
            if any(sign <= {*inner, *files} for sign in _SIGNS_OF_RESULTS):
                inner.clear()
                yield Path(folder)
                continue
            yield from (Path(folder, name) for name in inner if name == ".git")
            inner[:] = set(inner) - _NEVER_RESULTS - {".git"}
            candidates = (Path(folder, name) for name in files if name.endswith(_REPORTS))
            yield from filter(_is_report, candidates)


def being_written() -> Iterator[Path]:
    """Yield the files that this process and the rest of its pipeline write, such as `tee`'s."""
    for process in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
        with suppress(OSError):
            if os.getpgid(int(process)) == os.getpgrp():
                yield from filter(None, map(_written, Path("/proc", process, "fd").iterdir()))


def private_in(top: Path) -> Iterator[Path]:
    """Yield what not every user may read. A sandbox that root started could."""
    for folder, inner, files in os.walk(top):
        for name in (*inner, *files):
            with suppress(OSError):
                if not (path := Path(folder, name)).lstat().st_mode & stat.S_IROTH:
                    yield path


def _written(descriptor: Path) -> Path | None:
    with suppress(OSError):
        if descriptor.lstat().st_mode & stat.S_IWUSR and descriptor.is_file():
            return descriptor.readlink()
    return None


def _is_report(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return _REPORTED.search(file.read(_HEAD_BYTES)) is not None
    return False

"""Logging a sandbox's processes to a file that they cannot reach."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def logged(tracer: Sequence[str], log: Path) -> Iterator[tuple[list[str], int]]:
    """Yield the words to put before a command in a sandbox, and a descriptor that they need.

    The log leaves the sandbox through a pipe, so what is written cannot be taken back. The sandbox
    must have ended when the block does.
    """
    with (
        log.open("ab") as file,
        subprocess.Popen(
            ["cat"], stdin=subprocess.PIPE, stdout=file, stderr=subprocess.DEVNULL, process_group=0
        ) as copier,
    ):
        assert copier.stdin is not None
        pipe = copier.stdin.fileno()
        # A browser's own sandbox numbers its processes anew, hence the translation.
        yield [*tracer, "--pidns-translation", "-o", f"/proc/self/fd/{pipe}"], pipe

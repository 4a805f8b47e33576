"""The `wine` of an agent on track `open`, which has its desktop run the program.

A Wine in the agent's own sandbox would keep a second registry, which nothing would grade.
"""

from __future__ import annotations

import os
import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from deskcheck_desktop import sandbox, wire
from deskcheck_desktop.layout import HOME, PATH, WINE_SOCKET


def mounts(socket: Path, scratch: Path) -> Iterator[sandbox.Mount]:
    """Yield the mounts that put this module in the place of Wine, with a desktop's socket."""
    script = scratch / "wine"
    script.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m {__name__} "$@"\n')
    script.chmod(0o755)
    yield "--ro-bind", str(socket), WINE_SOCKET
    if wine := shutil.which("wine", path=PATH):
        yield "--ro-bind", str(script), os.path.realpath(wine)


def relay(arguments: Sequence[str]) -> int:
    """Run a Windows program, in the working folder if the desktop has it, and return its status."""
    folder = str(Path.cwd()) if sandbox.is_within(Path.cwd(), [HOME]) else HOME
    request = msgspec.json.encode(wire.WineCall(folder, list(arguments)))
    said = wire.exchange(Path(WINE_SOCKET), request)
    status, output, errors = msgspec.json.decode(said, type=tuple[int, bytes, bytes])
    sys.stdout.buffer.write(output)
    sys.stderr.buffer.write(errors)
    return status


if __name__ == "__main__":
    sys.exit(relay(sys.argv[1:]))

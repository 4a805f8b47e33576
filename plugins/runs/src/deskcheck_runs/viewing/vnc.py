"""A VNC server for one connection: x11vnc, in a sandbox of its own that has no network.

It speaks over a pair of sockets, and listens nowhere. Being outside the desktop, it is in no
process log, and is not waited for when the desktop settles.
"""

from __future__ import annotations

import asyncio
import os
import socket
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from itertools import chain
from pathlib import Path
from subprocess import DEVNULL

from deskcheck_desktop import sandbox
from deskcheck_desktop.layout import Folder
from deskcheck_desktop.wire import Screen
from deskcheck_runs.viewing.requirements import X11VNC

_BYTES_PER_PIXEL = 4
_ENDING_SECONDS = 0.5
_SERVER = (
    *(str(X11VNC), "-inetd", "-quiet", "-norc", "-nopw", "-nolookup", "-safer", "-nocmds"),
    *("-nosel", "-nobell"),  # the clipboard is not shared
    *("-sb", "0"),  # or after a quiet minute it would look only every other second
)
_FOR_A_PLAYER = (
    *("-display", ":0", "-noshm"),
    # By XKB it would drop the Shift of Shift+Tab, and by the highest key it would type > for <.
    *("-noxkb", "-env", "MODTWEAK_LOWEST=1"),
    *("-nowireframe", "-noscrollcopyrect"),  # these guess at what the screen will show
    "-skip_lockkeys",  # the browser has applied Caps Lock already
    "-clear_keys",  # those that were down when a page was closed
)


@asynccontextmanager
async def connected(
    screen: Screen, *, takes_input: bool
) -> AsyncIterator[tuple[asyncio.StreamReader, asyncio.StreamWriter]]:
    """Start a server, which ends with the block or with its input, and yield the streams to it.

    Unless it `takes_input` it has only the pixels, and no way to the X server.
    """
    ours, theirs = socket.socketpair()
    with ours:
        with theirs, ExitStack() as stack:
            if takes_input:
                # All of /tmp, since an app could put a link in the place of anything inside it.
                mounts = ["--ro-bind", str(Folder(Path(screen.folder)).root / "tmp"), "/tmp"]
                options, descriptors = [*_FOR_A_PLAYER], []
            else:
                pixels = os.open(screen.pixels, os.O_RDONLY)
                stack.callback(os.close, pixels)
                mounts, options, descriptors = [], _for_a_watcher(pixels, *screen.size), [pixels]
            server = await asyncio.create_subprocess_exec(
                *("bwrap", *sandbox.ISOLATION, *chain(*sandbox.lend(sandbox.SYSTEM))),
                *(*sandbox.KERNEL, *mounts, "--clearenv"),
                *(*_SERVER, *options),
                stdin=theirs.fileno(),
                stdout=DEVNULL,
                pass_fds=descriptors,
                start_new_session=True,
            )
        reader, writer = await asyncio.open_unix_connection(sock=ours)
        try:
            yield reader, writer
        finally:
            writer.transport.abort()
            with suppress(TimeoutError):  # asyncio warns if it is to kill one that has just ended
                await asyncio.wait_for(server.wait(), _ENDING_SECONDS)
            with suppress(ProcessLookupError):
                server.kill()
            await server.wait()


def _for_a_watcher(pixels: int, width: int, height: int) -> list[str]:
    offset = os.fstat(pixels).st_size - width * height * _BYTES_PER_PIXEL
    source = f"map:/proc/self/fd/{pixels}@{width}x{height}x32:ff0000/ff00/ff+{offset}"
    return ["-rawfb", source, "-viewonly", "-nocursor"]  # the pointer is among the pixels

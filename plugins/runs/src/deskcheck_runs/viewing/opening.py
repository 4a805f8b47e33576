"""Opening a secret address in the user's browser, and the private folder that this takes."""

from __future__ import annotations

import os
import secrets
import subprocess
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir


@contextmanager
def private_folder() -> Iterator[Path]:
    """Yield a temporary folder that is removed after the block, even if this process is killed."""
    path = Path(gettempdir(), f"deskcheck-view-{secrets.token_hex(8)}").resolve()
    remover = ["/bin/sh", "-c", 'read -r _; rm -rf "$0"', str(path)]  # once its input ends
    with subprocess.Popen(remover, stdin=subprocess.PIPE, start_new_session=True):
        path.mkdir(0o700)
        yield path


def open_browser(address: str, private: Path) -> None:
    """Open an address, if there is a screen. A file leads there, as a command line is no secret."""
    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        (page := private / "open.html").write_text(
            f'<!doctype html><meta http-equiv="refresh" content="0; url={address}">', "utf-8"
        )
        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()

"""The `deskcheck` command."""

import gc
import io
import os
import sys
from typing import NoReturn

from deskcheck._guard import pool, worker


def main() -> NoReturn:
    """Run the command line in a process of its own."""
    if sys.platform == "win32":
        _print_utf8()
    elif sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        # Python settles the encoding of names, arguments, variables and output as it starts.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Most of a short command's time is imports, which make many objects and no garbage.
    gc.set_threshold(worker.ALLOCATIONS_BETWEEN_COLLECTIONS)
    from deskcheck._cli import main as cli

    pool.fork_next.set()
    try:
        cli.main()
    finally:
        gc.freeze()  # spares a last collection, of objects that are about to go anyway


def _print_utf8() -> None:
    """Windows gives pipes and files a code page, which lacks most characters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not os.environ.get("PYTHONIOENCODING"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


if __name__ == "__main__":
    main()

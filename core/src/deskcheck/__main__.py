"""The `deskcheck` command."""

import gc
import os
import sys
from typing import NoReturn

from deskcheck._guard import pool, worker


def main() -> NoReturn:
    """Run the command line in a process of its own."""
    if sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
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


if __name__ == "__main__":
    main()

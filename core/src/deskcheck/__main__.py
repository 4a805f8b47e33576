"""The `deskcheck` command."""

import gc
from typing import NoReturn

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def main() -> NoReturn:
    """Run the command line in a process of its own."""
    # Most of a short command's time is imports, which make many objects and no garbage.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    from deskcheck._cli import main as cli

    try:
        cli.main()
    finally:
        gc.freeze()  # spares a last collection, of objects that are about to go anyway


if __name__ == "__main__":
    main()

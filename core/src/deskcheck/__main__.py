"""The `deskcheck` command."""

from deskcheck._cli.main import main

__all__ = ["main"]

if __name__ == "__main__":
    main()

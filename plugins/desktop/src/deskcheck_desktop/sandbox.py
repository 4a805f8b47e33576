"""What the desktop's sandbox and the agent's have in common, as bubblewrap's options."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

ISOLATION = (
    *("--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL"),
    *("--die-with-parent", "--new-session"),
)
KERNEL = ("--proc", "/proc", "--dev", "/dev")

# Never all of /etc: in a sandbox that root started, root's secrets there would be readable.
SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/os-release", "/etc/mime.types"),
    *("/etc/fonts", "/var/cache/fontconfig", "/etc/protocols", "/etc/services"),
)


def accounts(home: str) -> dict[str, str]:
    """Return the files that name a sandbox's one user."""
    return {
        "/etc/passwd": f"user:x:1000:1000:User:{home}:/bin/sh\n",
        "/etc/group": "user:x:1000:\n",
    }


def lend(paths: Iterable[str | Path]) -> Iterator[str]:
    """Yield the options that show some of the computer's paths, if they exist, to be read only."""
    for path in map(Path, paths):
        if path.is_symlink() and path.parent == Path("/"):  # as /bin is, on most systems
            yield from ("--symlink", str(path.readlink()), str(path))
        elif path.exists():
            yield from ("--ro-bind", str(path), str(path))


def cover(secrets: Iterable[Path], lent: Iterable[str | Path]) -> Iterator[str]:
    """Yield the options that leave each of `secrets` empty, wherever a lent path would show it."""
    real = outermost(secret.resolve() for secret in secrets if secret.exists())
    for folder in map(Path, lent):
        source = folder.resolve()
        for secret in (each for each in real if each.is_relative_to(source)):
            place = str(folder / secret.relative_to(source))
            yield from ("--tmpfs", place) if secret.is_dir() else ("--dev-bind", os.devnull, place)


def outermost(paths: Iterable[Path]) -> list[Path]:
    """Return those of some paths that lie inside none of the others."""
    given = set(paths)
    return sorted(path for path in given if given.isdisjoint(path.parents))


def is_within(path: Path, folders: Iterable[str | Path]) -> bool:
    """Whether a path is one of some folders, or lies in one."""
    return any(map(path.is_relative_to, folders))

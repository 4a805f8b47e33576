"""What the desktop's sandbox and the agent's have in common: bubblewrap's options, and the log."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

Mount = tuple[str, ...]
"""One of bubblewrap's options, which ends with a place in the sandbox."""

ISOLATION = (
    *("--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL"),
    "--die-with-parent",
)
KERNEL = ("--proc", "/proc", "--dev", "/dev")

PROGRAMS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32")
# Never all of /etc: in a sandbox that root started, root's secrets there would be readable.
SYSTEM = (
    *PROGRAMS,
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/os-release", "/etc/mime.types"),
    *("/etc/fonts", "/var/cache/fontconfig", "/etc/protocols", "/etc/services"),
)


def accounts(home: str) -> dict[str, str]:
    """Return the files that name a sandbox's one user."""
    return {
        "/etc/passwd": f"user:x:1000:1000:User:{home}:/bin/sh\n",
        "/etc/group": "user:x:1000:\n",
    }


def lend(paths: Iterable[str | Path]) -> Iterator[Mount]:
    """Yield the mounts that show some of the computer's paths, if they exist, to be read only."""
    for path in map(Path, paths):
        if path.is_symlink() and path.parent == Path("/"):  # as /bin is, on most systems
            yield "--symlink", str(path.readlink()), str(path)
        else:
            yield "--ro-bind-try", str(path), str(path)


def covers(secrets: Iterable[Path], shown: Mapping[Path, Path]) -> list[Mount]:
    """Return the mounts that leave each of `secrets` empty, wherever it would show.

    Args:
        secrets: Files and folders of the computer.
        shown: What the sandbox sees of the computer, by the place at which it sees it.
    """
    real = [secret.resolve() for secret in secrets if os.path.exists(secret)]  # noqa: PTH110
    mounts: list[Mount] = []
    for place, source in zip(shown, map(Path.resolve, shown.values()), strict=True):
        for secret in outermost(each for each in real if each.is_relative_to(source)):
            seen = str(place / secret.relative_to(source))
            mounts += [("--tmpfs", seen) if secret.is_dir() else ("--dev-bind", os.devnull, seen)]
    return list(dict.fromkeys(mounts))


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


def outermost(paths: Iterable[Path]) -> list[Path]:
    """Return those of some paths that lie inside none of the others."""
    given = set(paths)
    return sorted(path for path in given if given.isdisjoint(path.parents))


def is_within(path: Path, folders: Iterable[str | Path]) -> bool:
    """Whether a path is one of some folders, or lies in one."""
    return not {path, *path.parents}.isdisjoint(map(Path, folders))

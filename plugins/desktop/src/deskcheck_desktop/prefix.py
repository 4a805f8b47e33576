"""Wine's prefix, which holds drives and a registry: made once, and copied for each desktop.

A new prefix takes 15 s and 700 MB, nearly all of it copies of Wine's own files. With links in their
place it is 2 MB, which is kept in the user's cache. No sandbox that an agent uses is shown that.
"""

from __future__ import annotations

import filecmp
import hashlib
import os
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain, product
from pathlib import Path

from deskcheck import Unavailable
from deskcheck_desktop import blueprint
from deskcheck_desktop.layout import PATH, Folder, remove_tree

NAME = ".wine"
"""Its name in a home folder, where Wine looks by itself."""
DRIVES = {"C": "drive_c", "D": "drive_d"}
PROFILE = r"C:\users\user"
"""What Windows programs call the home folder."""

_ENV = ("env", "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=")
_FIXED_ADDRESSES = ("setarch", "--addr-no-randomize")
_LAYOUT = 1  # raise it when `_arrange` changes, so that older templates are not used
_LIBRARIES = ("lib*/wine", "lib/*/wine")
_BUILDS = ("x86_64-windows", "i386-windows")
_BOOT = "wine wineboot --init && wineserver --wait"
_BOOT_SECONDS = 600


@cache
def preamble() -> tuple[str, ...]:
    """Return what to put before a command that may start Wine.

    It keeps Wine from offering downloads and from making Linux menus. And where the system allows,
    it fixes addresses: a heap that is placed at random lies, about once in 2,000 starts, where
    Windows keeps its shared data, and Debian's Wine then ends at once.
    """
    try:
        _output([*_ENV, f"PATH={PATH}", *_FIXED_ADDRESSES, "true"])
    except Unavailable:
        return _ENV
    return *_ENV, *_FIXED_ADDRESSES


def own_files(pattern: str) -> Iterator[Path]:
    """Yield those of Wine's Windows programs and libraries whose names match, 64-bit ones first."""
    for build, top, folder in product(_BUILDS, ("/usr/local", "/usr"), _LIBRARIES):
        yield from Path(top).glob(f"{folder}/{build}/{pattern}")


def install(home: Path) -> None:
    """Give a home folder a prefix of its own, and make it that prefix's profile."""
    try:
        shutil.copytree(_template(), home / NAME, symlinks=True)
        shutil.copytree(profile := home / NAME / "drive_c/users/user", home, dirs_exist_ok=True)
        shutil.rmtree(profile)
        profile.symlink_to("../../..")
    except OSError as error:
        advice = "free 1 GB there, or set XDG_CACHE_HOME to a folder that you can write to"
        raise Unavailable(f"Wine's prefix could not be made ({error}): {advice}") from error


def _template() -> Path:
    """Return the cached prefix. It has its name only once it is whole, and never changes after."""
    import fcntl

    store = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "deskcheck").absolute()
    version = _output([*_ENV, f"PATH={PATH}", "wine", "--version"])
    installed = b"".join([version, *map(bytes, own_files("ntdll.dll"))])
    template = store / f"wine-{_LAYOUT}-{hashlib.sha256(installed).hexdigest()[:16]}"
    if not template.is_dir():
        store.mkdir(parents=True, exist_ok=True)
        with (store / "wine.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not template.is_dir():
                _make(template, Folder(store / "wine-unfinished"))
    return template


def _make(template: Path, scratch: Folder) -> None:
    """Boot a new prefix in a sandbox like a desktop's, so that it has nothing of this computer."""
    scratch.remove()  # what a process that was killed has left
    try:
        for folder in (scratch.home, scratch.exchange, scratch.root / "tmp"):
            folder.mkdir(parents=True)
        for name, text in blueprint.starting_files(()).items():
            (file := scratch.root / name.lstrip("/")).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, "utf-8")
        _output(["bwrap", *blueprint.options(scratch, (), ()), *preamble(), "sh", "-c", _BOOT])
        _arrange(scratch.home / NAME)
        os.sync()  # or a power cut could leave it named, and empty
        (scratch.home / NAME).rename(template)
    finally:
        scratch.remove()


def _arrange(prefix: Path) -> None:
    """Replace copies with links, and leave no drive or folder that leads out of the prefix."""
    originals = defaultdict(list)
    for file in chain(own_files("*"), Path("/usr/share/wine").glob("nls/*")):
        originals[file.name].append(file)
    for path in list((prefix / "drive_c").rglob("*")):
        same = (each for each in originals[path.name] if filecmp.cmp(path, each, shallow=False))
        if path.is_symlink():  # Desktop, Documents and the like, which lead to the Linux home
            path.unlink()
            path.mkdir()
        elif original := next(same, None):
            path.unlink()
            path.symlink_to(original)
    remove_tree(devices := prefix / "dosdevices")
    devices.mkdir()
    for letter, folder in DRIVES.items():
        (prefix / folder).mkdir(exist_ok=True)
        (devices / f"{letter.lower()}:").symlink_to(f"../{folder}")
    (prefix / "wineserver").unlink(missing_ok=True)  # Debian's note of where the server listened
    (prefix / ".update-timestamp").write_text("disable\n")


def _output(argv: list[str]) -> bytes:
    try:
        return subprocess.run(
            argv,
            input=b"",
            capture_output=True,
            timeout=_BOOT_SECONDS,
            check=True,
        ).stdout
    except subprocess.TimeoutExpired as error:
        raise Unavailable(f"Wine did not start in {_BOOT_SECONDS} s", retry=True) from error
    except subprocess.CalledProcessError as error:
        said = error.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Unavailable(f"Wine did not start ({said}): check its installation") from error

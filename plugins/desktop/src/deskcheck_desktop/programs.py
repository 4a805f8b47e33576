"""Finding the files that an agent's command needs in order to run, and no others."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from tempfile import gettempdir

_SCRIPT = re.compile(r"(\.(pyz?|sh|[mc]?js|ts|rb|pl|jar)|/bin/activate)$")
_WORD = re.compile(r"""'([^']*)'|"([^"]*)"|([^\s'";&|<>()`]+)""")
_SHEBANG = re.compile(rb"#! *(?:/usr/bin/env +(?:-S +)?)?(\S+)")


def needed_by(command: str) -> set[Path]:
    """Return the programs and scripts that a command names, with where they are installed.

    A folder that it enters is added, as are deskcheck's Python and all that is on the search path.
    """
    words = ["".join(parts) for parts in _WORD.findall(command)]
    found = {Path(os.path.abspath(to)) for word, to in pairwise(words) if word == "cd"}  # noqa: PTH100
    for word in (*words, sys.executable):
        _follow(word, found)
    for folder in map(Path, filter(os.path.isabs, os.get_exec_path())):
        found.update(filter(None, [_installation(folder)]))
    libraries = (Path(each) for each in (sys.prefix, sys.base_prefix, *sys.path) if each)
    found.update(each.absolute() for each in libraries)
    return {path for path in found if path.exists() and not is_too_wide(path)}


def is_too_wide(folder: Path) -> bool:
    """Whether a folder is, or holds, one in which the operator keeps all sorts of things."""
    home = Path.home()
    mixed = (home / ".local/share", home / ".config", home / ".cache", Path(gettempdir()))
    return any(each.resolve().is_relative_to(folder.resolve()) for each in mixed)


def _follow(word: str, found: set[Path]) -> None:
    """Add what a word needs if it names a program: each link on the way, and its interpreter."""
    with suppress(OSError, ValueError):  # any text can be a word
        named = os.path.expandvars(word)
        is_script = _SCRIPT.search(named) and Path(named).is_file()
        if not (place := named if is_script else shutil.which(named)):
            return
        if (path := Path(os.path.abspath(place))) in found:  # noqa: PTH100 - which also drops `..`
            return
        found.add(path)
        if (prefix := _installation(path.parent)) is not None:
            found.update([prefix, *_editable(prefix)])
        elif not path.is_symlink() and path.parent.name != "bin":
            found.add(path.parent)  # its own modules lie beside it
            found.update(each / "node_modules" for each in path.parents if "js" in path.suffix)
        if path.is_symlink():
            _follow(str(path.parent.resolve() / path.readlink()), found)
        with path.open("rb") as file:
            if interpreter := _SHEBANG.match(file.read(256)):
                _follow(os.fsdecode(interpreter[1]), found)


def _installation(programs: Path) -> Path | None:
    """Return the prefix that a folder of programs belongs to, such as a virtual environment."""
    prefix = programs.parent
    has_libraries = any(os.path.isdir(prefix / name) for name in ("lib", "libexec"))  # noqa: PTH112
    is_prefix = programs.name in {"bin", "shims"} and has_libraries and not is_too_wide(prefix)
    return prefix if is_prefix else None


def _editable(prefix: Path) -> Iterator[Path]:
    """Yield the folders that a Python installation imports from, outside itself."""
    for listing in prefix.glob("lib/python*/site-packages/*.pth"):
        lines = os.fsdecode(listing.read_bytes()).splitlines()
        yield from (Path(line) for line in lines if line.startswith("/"))

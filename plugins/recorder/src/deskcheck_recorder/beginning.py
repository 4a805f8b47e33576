"""Beginning a task: its folder, its starting files, and how its app opens."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path

from deskcheck import Registry, UsageError
from deskcheck_file_checks.tasks.states import KEEPER
from deskcheck_file_checks.toml import assignments, table_lines
from deskcheck_recorder.folder import TaskFolder


def begin(
    folder: str | PathLike[str],
    command: Sequence[str],
    *,
    instruction: str,
    start: str | PathLike[str] | None = None,
    window: str = "",
    watch: Sequence[str] = (),
) -> None:
    """Write the folder of a task that has no runs yet.

    Args:
        folder: A new folder, whose name is the task's.
        command: What opens the app. A word that names a starting file becomes its path.
        instruction: What the agent is told.
        start: A file to put in the home folder, or a folder that stands for it.
        window: Words in the title of the window to wait for; by default, the app's first.
        watch: Hidden files to check, though the work changes a document too.
    """
    task, home = TaskFolder(folder), Path(folder, "start")
    if task.path.exists() and (not task.path.is_dir() or any(task.path.iterdir())):
        raise UsageError(f"{folder} is in use. To add a run to it, give no instruction or command")
    if start is not None and not Path(start).exists():
        raise UsageError(f"there is no file or folder {start}: check --start")
    if start is not None and task.path.resolve().is_relative_to(Path(start).resolve()):
        raise UsageError(f"{folder} would lie among its own starting files: put it elsewhere")
    if (program := shutil.which(command[0])) is None:
        raise UsageError(f"there is no program {command[0]}: install it, or check its name")
    try:
        _copy(start, home)
        words = [command[0], *(_placed(word, home, start) for word in command[1:])]
        launch = {"command": words, "window": window, **_installation(Path(program))}
        fields = {"format": 2, "instruction": instruction, "platforms": ["linux"], "start": "start"}
        lines = [
            *assignments(fields | {"all_or_nothing": True} | ({"watch": watch} if watch else {})),
            *table_lines("[launch]", {name: each for name, each in launch.items() if each}),
        ]
        task.file.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    except OSError as error:
        shutil.rmtree(home, ignore_errors=True)
        raise UsageError(f"cannot write {folder}: {error}") from error


def keep_empty_folders(home: Path) -> None:
    """Mark each empty folder, which Git and a wheel would lose."""
    for folder in (home, *home.rglob("*")):
        if folder.is_dir() and not any(folder.iterdir()):
            (folder / KEEPER).touch()


def _copy(start: str | PathLike[str] | None, home: Path) -> None:
    home.mkdir(parents=True)
    if start is not None and Path(start).is_dir():
        shutil.copytree(start, home, copy_function=shutil.copyfile, dirs_exist_ok=True)
    elif start is not None:
        shutil.copyfile(start, home / Path(start).name)
    keep_empty_folders(home)


def _placed(word: str, home: Path, start: str | PathLike[str] | None) -> str:
    """Spell a starting file's name as its path, however the author or their shell gave it."""
    if word.startswith(("-", "~/")) or not word:
        return word
    given = Path(start or ".").absolute()
    place = Path(word).absolute()
    roots = (given if given.is_dir() else given.parent, Path.cwd(), Path.home())
    for below in (place.relative_to(root) for root in roots if place.is_relative_to(root)):
        if os.path.exists(home / below):  # noqa: PTH110 - any text can be a word
            return f"~/{below.as_posix()}".removesuffix(".")
    return word


def _installation(program: Path) -> dict[str, object]:
    """Return an app's package, and what else it takes for it to start on a desktop."""
    package = None
    with suppress(OSError):
        found = subprocess.run(["dpkg", "-S", program.resolve()], capture_output=True, check=False)
        package = found.stdout.decode().partition(":")[0].removesuffix("-common")
    for entry in Registry().catalog.select(()):
        for known in (each for each in entry.task.launch if isinstance(each.first_start, str)):
            if Path(shutil.which(known.command[0]) or "").resolve() == program.resolve():
                return {"package": package, "like": entry.task.id}
    names = dict.fromkeys(filter(None, (program.name, package)))
    places = (f"{parent}/{name}" for name in names for parent in ("/etc", "/etc/xdg"))
    return {"package": package, "reads": [place for place in places if Path(place).is_dir()]}

"""Taking one run: opening the task on a desktop, and keeping what was done and left there."""

from __future__ import annotations

import json
import logging
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec import Struct

import deskcheck
from deskcheck import FileInfo, Machine, UsageError, limits
from deskcheck_desktop import Action, Desktop
from deskcheck_file_checks.changes.noise import is_noisy_file, is_settings
from deskcheck_file_checks.readers import COMPANIONS
from deskcheck_file_checks.tasks.states import read_start
from deskcheck_recorder.beginning import keep_empty_folders
from deskcheck_recorder.folder import Take, TaskFolder

log = logging.getLogger("deskcheck.recorder")

_OPEN = ".open-run"
_LOOKS = {"screenshot", "zoom", "cursor_position"}


class _OpenRun(Struct, frozen=True):
    take: Take
    machine: str


def by_hand(
    task: TaskFolder, take: Take, *, port: int, browser: bool, announce: Callable[[str], object]
) -> None:
    """Have a person do a run in a browser."""
    from deskcheck_runs.viewing.hosting import host
    from deskcheck_runs.viewing.requirements import require

    require()
    with _desktop(task, take) as (desktop, episode):
        heading = brief(task, take)
        done = host(
            desktop, episode, heading=heading, port=port, browser=browser, announce=announce
        )
        _keep(task, take, desktop.address, done)


def by_actions(task: TaskFolder, take: Take, actions: Action) -> None:
    """Do a run by a list of actions, as an agent would send them."""
    with _desktop(task, take) as (desktop, _):
        if error := desktop.computer.step(actions).error:
            raise UsageError(f"nothing was recorded, since {error}")
        _keep(task, take, desktop.address)


def open_run(task: TaskFolder, take: Take) -> Path:
    """Leave a desktop open for a run, and return the episode by which `act` reaches it."""
    _require_free(task, take)
    episode = task.path / _OPEN
    run = _OpenRun(take, _set_up(task, "desktop", episode))
    (episode / "run.json").write_bytes(msgspec.json.encode(run))
    return episode


def close_run(task: TaskFolder, *, keep: bool) -> Take:
    """End the run that was left open, and keep it or not."""
    episode = task.path / _OPEN
    try:
        run = msgspec.json.decode((episode / "run.json").read_bytes(), type=_OpenRun)
    except (OSError, msgspec.DecodeError):
        raise UsageError(f"no run of {task.path} is open: start one with --open") from None
    if keep:
        _keep(task, run.take, run.machine)
    deskcheck.reset(episode)
    shutil.rmtree(episode)
    return run.take


def brief(task: TaskFolder, take: Take) -> str:
    """Say what to do in a run."""
    if take.kind == "idle":
        return "Leave the task undone, but open its dialogs, and save or quit as it would"
    if take.kind == "wrong":
        return f"Do the task wrongly ({take.name})"
    is_first = all(each.kind != "right" for each in task.takes())
    return "Do the task" if is_first else "Do the task again, by another route"


def _require_free(task: TaskFolder, take: Take) -> None:
    if (task.path / _OPEN / "run.json").exists():
        raise UsageError(f"a run of {task.path} is open: end it with --done or --discard")
    if take in task.takes():
        raise UsageError(f"{task.path / str(take)} is there: delete it, or choose another name")
    shutil.rmtree(task.path / _OPEN, ignore_errors=True)  # of a command that was killed


@contextmanager
def _desktop(task: TaskFolder, take: Take) -> Iterator[tuple[Desktop, Path]]:
    _require_free(task, take)
    with TemporaryDirectory(prefix="deskcheck-") as scratch, Desktop() as desktop:
        _set_up(task, desktop.address, episode := Path(scratch, "episode"))
        yield desktop, episode


def _set_up(task: TaskFolder, machine: str, episode: Path) -> str:
    """Set the draft up, from beside the task file, since it names its files from there."""
    task.template()  # for a mistake to be reported under the file's own name
    draft = task.path / f".{task.path.resolve().name}.toml"
    draft.write_bytes(task.draft())
    try:
        return deskcheck.setup(str(draft), machine, episode).machine
    finally:
        draft.unlink()


def _keep(
    task: TaskFolder,
    take: Take,
    address: str,
    actions: Iterable[Mapping[str, object]] | None = None,
) -> None:
    """Store a desktop's home as a run, all at once, with the actions that the desktop took."""
    template = task.template()
    placed = read_start(template, template.first_values).keys()
    with (
        deskcheck.open_machine(address) as machine,
        TemporaryDirectory(prefix=".", dir=task.path) as scratch,
    ):
        turn = machine.trajectory()
        if actions is None:
            steps = (step.action for step in (turn.steps if turn else ()) if not step.error)
            actions = [each for each in steps if each.get("action", each.get("type")) not in _LOOKS]
        (home := Path(scratch, "run", "home")).mkdir(parents=True)
        for path, info in machine.walk("~"):
            if path in placed or _is_worth_keeping(path, info):
                _copy(machine, path, info, home / path.removeprefix("~/"))
        keep_empty_folders(home)
        lines = ",\n".join(f"  {json.dumps(each, ensure_ascii=False)}" for each in actions)
        (home.parent / "actions.json").write_text(f"[\n{lines}\n]\n", "utf-8")
        (target := task.path / str(take)).parent.mkdir(parents=True, exist_ok=True)
        shutil.rmtree(target, ignore_errors=True)  # it has no home, and so is no run
        home.parent.rename(target)


def _is_worth_keeping(path: str, info: FileInfo) -> bool:
    """Logs, caches and the like are not, nor an app's own folders and large files."""
    if path == "~" or (is_noisy_file(path) and not path.endswith(COMPANIONS)):
        return False
    is_small_file = info.kind == "file" and info.size <= limits.DOCUMENT_SIZE.most
    return is_small_file or not is_settings(path)


def _copy(machine: Machine, path: str, info: FileInfo, target: Path) -> None:
    if info.kind == "folder":
        target.mkdir(parents=True, exist_ok=True)
    elif info.kind == "file":
        target.parent.mkdir(parents=True, exist_ok=True)
        with machine.open(path) as source, target.open("wb") as copy:
            shutil.copyfileobj(source, copy)
    else:
        log.warning("%s is a link or a pipe, which a task file cannot check", path)

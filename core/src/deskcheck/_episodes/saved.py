"""A real run, saved so that a folder can replay it.

run.json        which instance it was, and what the agent said
before/ after/  the collected files, each laid out as a folder machine
recordings/     the commands and UI trees, and the `ReplayExtras`
"""

from __future__ import annotations

import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from deskcheck._episodes.blobs import Blobs
from deskcheck._episodes.manifest import FileRecord, Gap, Manifest, Record
from deskcheck._errors import Unavailable, UsageError
from deskcheck._machines.base import Completed, Machine, MachineSpec, Phase
from deskcheck._machines.folder import FolderMachine
from deskcheck._machines.paths import System
from deskcheck._machines.recordings import Recorder, Recording, Reply
from deskcheck.reading import decode_text
from deskcheck.writing import make_private

_ABOUT = "run.json"
_EXTRAS_COMMAND = ("deskcheck", "remainder")


class SavedRun(Struct, frozen=True, kw_only=True):
    """What `run.json` holds."""

    task: str
    seed: int
    os: System
    parameters: dict[str, str]
    memo: dict[str, Raw]
    message: str | None
    placed: tuple[str, ...] | None = None

    @classmethod
    def load(cls, folder: Path) -> SavedRun:
        """Read it from a saved run's folder."""
        try:
            return msgspec.json.decode((folder / _ABOUT).read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError) as error:
            raise UsageError(
                f"{folder} is not a saved run ({error}): make one with `collect --record`"
            ) from error


class ReplayExtras(Struct, frozen=True, omit_defaults=True):
    """What a replay cannot collect again, because what it came from was not saved.

    It is recorded as the reply to a command, and so lies where no agent can write.

    Attributes:
        items: Excerpts, by name.
        gaps: Why other excerpts could not be made.
        files: Why a file has no content, by its path.
        trees: Why a search did not finish, by its folder.
    """

    items: dict[str, bytes] = {}
    gaps: dict[str, Gap] = {}
    files: dict[str, Gap] = {}
    trees: dict[str, Gap] = {}

    @classmethod
    def of(cls, record: Record, blobs: Blobs, names: Collection[str]) -> ReplayExtras:
        """Take it from a record, with these of its items."""
        found = cls()
        for part in (*record.others.values(), record):
            found.items.update({n: blobs.get(each) for n, each in part.items.items() if n in names})
            found.gaps.update({name: gap for name, gap in part.gaps.items() if name in names})
            found.files.update({path: file.gap for path, file in part.files.items() if file.gap})
            found.trees.update({tree.folder: tree.gap for tree in part.trees if tree.gap})
        return found

    @classmethod
    def restored(cls, machine: Machine, record: Record, blobs: Blobs) -> ReplayExtras:
        """Put in a record that of the run which a machine replays. Any other machine has none."""
        saved = cls()
        if not machine.live:
            with suppress(Unavailable):
                saved = msgspec.json.decode(machine.run(_EXTRAS_COMMAND).stdout, type=cls)
        record.items.update({name: blobs.put(data) for name, data in saved.items.items()})
        record.gaps.update(saved.gaps)
        record.files.update({path: FileRecord(gap=gap) for path, gap in saved.files.items()})
        if isinstance(machine, Recorder):
            machine.recording.excerpted += sorted({*saved.items, *saved.gaps})
        return saved


def require_room(folder: Path, manifest: Manifest) -> None:
    """Refuse a folder that holds anything but an earlier save of this instance."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    saved = SavedRun.load(folder) if (folder / _ABOUT).is_file() else None
    if saved is None or (saved.task, saved.seed) != (manifest.task, manifest.seed):
        raise UsageError(f"{folder} already holds something else: give --record a new folder")


def save_run(
    folder: Path, manifest: Manifest, blobs: Blobs, phase: Phase, heard: Recording
) -> None:
    """Save the phases recorded so far. `heard` has what the machine answered in the latest."""
    folder.mkdir(parents=True, exist_ok=True)
    make_private(folder)  # its files keep the machine's modes, which are evidence
    recordings = folder / "recordings"
    records: dict[Phase, Record | None] = {"before": manifest.before, "after": manifest.after}
    for name, record in records.items():
        if record is None:
            continue
        _lay_out(record, blobs, folder / name, manifest.os)
        if name == phase or not (recordings / f"{name}.json").exists():
            answers = heard if name == phase else _commands_of(record, blobs)
            everything = {each for part in record.parts for each in (*part.items, *part.gaps)}
            names = answers.excerpted if name == phase else everything
            answers.commands = [each for each in answers.commands if each.argv != _EXTRAS_COMMAND]
            if (extras := ReplayExtras.of(record, blobs, names)) != ReplayExtras():
                text = msgspec.json.encode(extras).decode()
                answers.commands.append(Reply(_EXTRAS_COMMAND, stdout=text))
            answers.facts = msgspec.to_builtins(record.facts)
            answers.save(recordings, name)
    about = SavedRun(
        task=manifest.task,
        seed=manifest.seed,
        os=manifest.os,
        parameters=manifest.parameters,
        memo=manifest.memo,
        message=manifest.message and decode_text(blobs.get(manifest.message)),
        placed=None if (placed := manifest.records[0].placed) is None else tuple(placed),
    )
    (folder / _ABOUT).write_bytes(msgspec.json.format(msgspec.json.encode(about)))


def _lay_out(record: Record, blobs: Blobs, root: Path, os: System) -> None:
    shutil.rmtree(root, ignore_errors=True)
    machine = FolderMachine(MachineSpec(str(root), os))
    machine.make_folder("~")
    files = [each for part in record.parts for each in part.files.items()]
    contents = {path: file.content for path, file in files if file.content}
    for path, file in sorted(dict(files).items()):
        if (info := file.info) is None or info.kind == "other":
            continue
        if info.target is not None:
            machine.make_link(path, info.target)
        elif info.kind == "folder":
            machine.make_folder(path)
        else:  # a file whose content was not collected is left empty, and any gap is replayed
            content = blobs.get(contents[path]) if path in contents else b""
            machine.write(path, content, mode=info.mode, modified_ns=info.modified_ns)
        for name, value in (file.attributes or {}).items():
            machine.set_attribute(path, name, blobs.get(value))


def _commands_of(record: Record, blobs: Blobs) -> Recording:
    done = (
        Completed(each.argv, each.status, blobs.get(each.stdout), blobs.get(each.stderr))
        for part in record.parts
        for each in part.commands.values()
    )
    return Recording(commands=[Reply.of(each) for each in done])

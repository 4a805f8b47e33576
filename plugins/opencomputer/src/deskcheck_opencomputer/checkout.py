"""Reading the tasks of a checkout of OpenComputer. Nothing in it is imported or run."""

from __future__ import annotations

import hashlib
import os
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, Struct

from deskcheck import UsageError
from deskcheck_opencomputer.apps import APPS
from deskcheck_opencomputer.plugin import CHECKOUT

COMMIT = "76c5ec3"
RESTORE = f"run `git checkout {COMMIT} -- .` in the checkout"

_TASKS = "task_generator/tasks"
_CLONE = f"clone github.com/echo0715/OpenComputer at {COMMIT}, and set {CHECKOUT} to its folder"


class Check(Struct, frozen=True):
    """A verifier's command, with an `expression` that must hold, or else a `key` and its value."""

    command: str = ""
    description: str = ""
    key: str | None = None
    expected: Any = UNSET
    expression: str | None = msgspec.field(default=None, name="eval")
    judge: str | None = None

    def __post_init__(self) -> None:
        has_value = self.key is not None and self.expected is not UNSET
        if not (self.judge or (self.command.strip() and (self.expression or has_value))):
            raise ValueError("a check needs a command, and an eval or a key with what is expected")

    @property
    def name(self) -> str:
        """The command's first word."""
        return self.command.strip().partition(" ")[0]


class Input(Struct, frozen=True):
    """A file that a task starts with."""

    filename: str
    sandbox_path: str

    @property
    def path(self) -> str:
        """Its place on a desktop."""
        below = self.sandbox_path.removeprefix("/home/user/")
        return below if below == self.sandbox_path else f"~/{below}"


class _Env(Struct, frozen=True):
    files: tuple[Input, ...] = ()


class _Metadata(Struct, frozen=True):
    estimated_difficulty: Annotated[int, Meta(ge=1, le=5)] = 3


class Spec(Struct, frozen=True):
    """A `task.json`."""

    id: Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9_-]*\Z")]
    app: str
    task: str
    verification: Annotated[tuple[Check, ...], Meta(min_length=1)]
    env: _Env = _Env()
    metadata: _Metadata = _Metadata()


class Source(Struct, frozen=True):
    """A task in a checkout, with the bytes that decide its verdicts as they were when read."""

    root: Path
    spec: Spec
    text: bytes
    verifier: bytes

    @property
    def fingerprint(self) -> str:
        """Changes with the task's file and with its verifier."""
        return hashlib.sha256(self.text + _digest(self.verifier)).hexdigest()[:16]

    @property
    def obstacle(self) -> str | None:
        """Why it cannot be carried, as far as that shows without running it."""
        if self.spec.app not in APPS:
            return "the plugin does not start its app"
        if any(check.judge for check in self.spec.verification):
            return "a check needs a model as its judge"
        if any(check.name in APPS[self.spec.app].timed for check in self.spec.verification):
            return "a check depends on how soon it is asked"
        for each in self.spec.env.files:
            if not each.path.startswith(("~/", "/tmp/")) or ".." in each.path.split("/"):
                return "an input belongs outside the home and /tmp"
            if not self._place(each).is_file():
                return "an input is not in the checkout"
        return None

    def read(self, file: Input) -> bytes:
        """Return an input's bytes."""
        if not (place := self._place(file).resolve()).is_relative_to(self.root):
            raise UsageError(f"{file.filename} of {self.spec.id} leaves the checkout: {RESTORE}")
        return _read(place)

    def _place(self, file: Input) -> Path:
        return self.root / _TASKS / self.spec.id / "env" / file.filename


def sources() -> list[Source]:
    """Read every task of the checkout that the user named."""
    if not (named := os.environ.get(CHECKOUT)):
        raise UsageError(f"{CHECKOUT} is not set: {_CLONE}")
    root = Path(named).resolve()
    if not (files := sorted(root.glob(f"{_TASKS}/*/task.json"))):
        raise UsageError(f"{CHECKOUT} names {named}, which has nothing in {_TASKS}: {_CLONE}")
    texts = {file: _read(file) for file in files}
    specs = [(_spec(file, text), text) for file, text in texts.items()]
    apps = {spec.app for spec, _ in specs} & APPS.keys()
    verifiers = {app: _read(root / "verifiers" / app / f"{app}.py") for app in apps}
    return [Source(root, spec, text, verifiers.get(spec.app, b"")) for spec, text in specs]


def _spec(file: Path, text: bytes) -> Spec:
    try:
        spec = msgspec.json.decode(text, type=Spec)
    except ValueError as error:
        raise UsageError(f"{file} is not a task ({error}): {RESTORE}") from error
    if spec.id != file.parent.name:
        raise UsageError(f"{file} has the id {spec.id}, which is not its folder's name: {RESTORE}")
    return spec


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {file} ({error.strerror}): {RESTORE}") from error


@cache
def _digest(verifier: bytes) -> bytes:
    return hashlib.sha256(verifier).digest()

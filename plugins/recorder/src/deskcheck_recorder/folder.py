"""A recorded task's folder.

task.toml                       the author's part, a line, and then what was learnt
start/                          the starting files
runs/KIND/NAME/home/            the home folder after a run
runs/KIND/NAME/actions.json     what was done in it
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Literal, get_args

from msgspec import Struct

from deskcheck import UsageError
from deskcheck.reading import decode_text
from deskcheck.writing import write_whole
from deskcheck_file_checks.tasks.loading import Template
from deskcheck_file_checks.tasks.values import names_in
from deskcheck_file_checks.toml import table_lines

Kind = Literal["idle", "right", "wrong"]

STAND_IN = ".not-recorded-yet"
"""The file of the check that makes a task of the author's part alone."""

_LINE = "# `deskcheck record` writes all below this line ({}). Your own changes go above it."
_LINE_PATTERN = re.compile(r"^# `deskcheck record` writes all below.*\((\w+)\).*\n?", re.MULTILINE)


class Take(Struct, frozen=True):
    """One run by the author: with nothing changed, done right, or done wrong."""

    kind: Kind
    name: str

    def __post_init__(self) -> None:
        if not re.fullmatch("[a-z0-9][a-z0-9_-]{0,59}", self.name):
            raise UsageError(
                f"{self.name!r} cannot name a run: use one like by-menu, in lower case"
            )

    def __str__(self) -> str:
        return f"runs/{self.kind}/{self.name}"


_FIRST_RIGHT = (Take("right", "first"), Take("right", "second"))


class TaskFolder:
    """Reads and writes the folder. Only the part of `task.toml` below the line is ever replaced."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path)
        self.file = self.path / "task.toml"

    def takes(self) -> list[Take]:
        """Return the runs that it has."""
        homes = (
            home
            for kind in get_args(Kind)
            for home in sorted(self.path.glob(f"runs/{kind}/*/home"))
        )
        return [Take(home.parts[-3], home.parts[-2]) for home in homes]  # type: ignore[arg-type]

    def owed(self) -> list[Take]:
        """Return the runs that it still needs: an idle one, and two right ones."""
        takes = self.takes()
        unused = [each for each in _FIRST_RIGHT if each not in takes]
        rights = unused[len(unused) - max(2 - sum(each.kind == "right" for each in takes), 0) :]
        return [Take("idle", "saved")] * all(each.kind != "idle" for each in takes) + rights

    def own_part(self) -> str:
        """Return what the author wrote, having made sure that nothing of theirs is below it."""
        try:
            text = decode_text(self.file.read_bytes())
        except OSError as error:
            raise UsageError(
                f"cannot read {self.file} ({error.strerror}). To begin a task, give --instruction, "
                "and the app's command after --"
            ) from error
        if (line := _LINE_PATTERN.search(text)) is None:
            return text
        if (learnt := text[line.end() :]).strip() and _fingerprint(learnt) != line[1]:
            raise UsageError(
                f"{self.file} was edited below the line that `record` writes. Move what you want "
                "to keep above that line, and delete all below it"
            )
        return text[: line.start()]

    def draft(self) -> bytes:
        """Return the author's part as a task file that can be set up."""
        own = self.own_part()
        varied = [f"{{{{{name}}}}}" for name in names_in(re.sub("(?m)^#.*", "", own))]
        check = {"id": "draft", "kind": "lines_present", "file": STAND_IN, "lines": ["", *varied]}
        return "\n".join([own, *table_lines("[[checks]]", check)]).encode()

    def template(self) -> Template:
        """Return the draft, read."""
        template = Template(self.draft(), self.file)
        if template.first.format < 2 or not template.first.apps:
            raise UsageError(f"to be recorded, {self.file} needs format = 2 and a [launch] table")
        return template

    def write(self, learnt: Iterable[str]) -> None:
        """Replace what is below the line."""
        below = "".join(f"{line}\n" for line in (*learnt, *self._run_tables()))
        line = _LINE.format(_fingerprint(below))
        write_whole(self.file, f"{self.own_part().rstrip()}\n\n{line}\n{below}".encode())

    def _run_tables(self) -> Iterator[str]:
        template = self.template()
        for take in self.takes():
            if take.name not in getattr(template.first, take.kind):
                fields: dict[str, object] = {"end": f"{take}/home"}
                if (self.path / str(take) / "actions.json").is_file():
                    fields["actions"] = f"{take}/actions.json"
                if template.first_values:
                    fields["seed"] = 0
                yield from table_lines(f"[{take.kind}.{take.name}]", fields)


def _fingerprint(text: str) -> str:
    return sha256("".join(text.split()).encode()).hexdigest()[:8]

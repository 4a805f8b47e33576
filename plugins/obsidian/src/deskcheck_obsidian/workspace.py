"""What the tasks share: a vault in `~/input`, and the lists beside it."""

from __future__ import annotations

from functools import partial
from typing import Any

from msgspec import Struct

from deskcheck import (
    Absent,
    Case,
    Collector,
    Snapshot,
    Stage,
    limits,
)
from deskcheck_kit.tasks import Template
from deskcheck_obsidian import apps
from deskcheck_obsidian.checks.credit import Vaults
from deskcheck_obsidian.readers import read_note
from deskcheck_obsidian.readers.tables import read_columns
from deskcheck_obsidian.readers.vault import Vault, is_note
from deskcheck_obsidian.tasks import TEMPLATE

INPUT = "~/input"

# Without it, the app asks at each renaming whether to update links.
_SETTINGS = '{\n  "alwaysUpdateLinks": true\n}\n'


class Fixture(Struct, frozen=True):
    """What a seed draws. Only setup reads it: right answers come from the recorded start.

    Attributes:
        notes: The vault's files, by their paths in it.
        lists: The files beside the vault, by name.
    """

    notes: dict[str, str]
    lists: dict[str, str] = {}


class Workspace(Struct, frozen=True):
    """Where one task's files lie.

    Attributes:
        vault: The vault's folder on the machine.
        lists: The names of the files in `~/input` that the instruction refers to.
        settings: The paths in the vault of any of the app's own files that the task reads.
    """

    vault: str
    lists: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()

    @property
    def template(self) -> Template:
        """What the tasks on this vault declare alike."""
        notes = self.where("*.md")  # the criteria compare them by their meaning
        launch = apps.launches(self.vault, (f"{INPUT}/{name}" for name in self.lists))
        return TEMPLATE.but(
            setup=self._set_up, changes=(notes,), launch=launch, collect=self._collect
        )

    def vaults(self, case: Case[Any]) -> Vaults:
        """Index the vault in both states, once for all criteria."""
        return Vaults(case.before.shared(self._index), case.after.shared(self._index), self.vault)

    def rows(self, case: Case[Any], *columns: str) -> list[tuple[str, ...]]:
        """Return columns of the first list as it was at the start, whatever the agent did to it."""
        return case.before.read(f"{INPUT}/{self.lists[0]}", partial(read_columns, columns))

    def where(self, path: str) -> str:
        """Return the machine's path of a file in the vault."""
        return f"{self.vault}/{path}"

    def require(self, state: Snapshot) -> None:
        """Raise `Absent` if the vault is gone, or a link stands in its place."""
        root = state.info(self.vault)
        if root is None or root.kind != "folder":
            raise Absent("the vault's folder is gone", where=self.vault)

    def _set_up(self, stage: Stage[Any]) -> None:
        """Write the fixture, into a vault that holds nothing else."""
        stage.claim(self.vault)
        for path, text in {".obsidian/app.json": _SETTINGS, **stage.values.notes}.items():
            stage.write(self.where(path), text)
        for name in self.lists:
            stage.write(f"{INPUT}/{name}", stage.values.lists[name])

    def _collect(self, evidence: Collector[Any]) -> None:
        """Record the notes and canvases, the names of other files, and at the start the lists."""
        root = evidence.file(self.vault, content=False)
        if root is not None and root.kind == "folder":
            evidence.tree(self.vault, exclude=(".*",), content=_is_read)
            if self.settings:
                evidence.tree(self.vault, include=self.settings, depth=2)
        for name in self.lists if evidence.phase == "before" else ():
            evidence.file(f"{INPUT}/{name}")

    def _index(self, state: Snapshot) -> Vault:
        self.require(state)
        files = {path: e.size for path, e in state.entries(self.vault).items() if e.kind == "file"}
        # A note over its own limit is not parsed, and costs only itself.
        sizes = (n for path, n in files.items() if is_note(path) and n <= limits.TEXT_SIZE.most)
        limits.DOCUMENT_SIZE.check(sum(sizes), "the text of the vault")
        paths = {path[len(self.vault) + 1 :] for path in files}
        return Vault(paths, lambda path: state.read(self.where(path), read_note))


def _is_read(path: str, _: object) -> bool:
    return path.lower().endswith((".md", ".canvas"))

"""The tasks of a set of plugins: who owns each, and finding one by any of its names."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from deskcheck._errors import GraderError, UsageError, describe_crash
from deskcheck._plugins.plugin import MEND, Plugin, Problem
from deskcheck._plugins.suites import members, task_file_at
from deskcheck._tasks.task import LazyTask, Task, import_named
from deskcheck.limits import FILE_SIZE


class CatalogEntry(Struct, frozen=True):
    """A task and its owner. One that was named by its `file` has that file's bytes as `source`."""

    task: Task[Any]
    owner: Plugin
    source: bytes | None = None
    file: str | None = None

    @property
    def name(self) -> str:
        """What to ask for it as."""
        return self.file or self.task.id


class Catalog:
    """Indexes tasks without importing them.

    Args:
        plugins: Those whose tasks it holds.
        problems: What was set aside, and why. It adds each task that it has to set aside.
    """

    def __init__(self, plugins: Sequence[Plugin], problems: list[Problem]) -> None:
        self._plugins = plugins
        self.problems = problems
        self._offers: dict[str, tuple[Task[Any] | LazyTask, Plugin]] = {}
        self._ids: dict[str, str] = {}
        offers = [(offer, plugin) for plugin in plugins for offer in self._offered(plugin)]
        # A family's own plugin goes first, so that no other can take over one of its ids.
        offers.sort(key=lambda pair: _family(pair[0].id) != pair[1].name)
        for offer, plugin in offers:
            if self._take(offer.id, offer.id, plugin):
                self._offers[offer.id] = offer, plugin
        for offer, plugin in self._offers.values():
            if offer.catalog_id is not None:
                self._take(offer.catalog_id, offer.id, plugin)

    def ids(self, family: str | None = None) -> list[str]:
        """Return the ids of all tasks, or of one family's, family by family."""
        ids = sorted(self._offers, key=_family)
        return [each for each in ids if family in {None, _family(each)}]

    def find(self, name: str) -> CatalogEntry:
        """Return the task with an id, a catalog id, or the path of a task file or its folder."""
        if (task_id := self._ids.get(name.casefold())) is not None:
            return self._load(task_id)
        if file := task_file_at(Path(name)):
            return self._require_file(file)
        if os.path.isdir(name):  # noqa: PTH112 - never raises
            raise UsageError(f"{name} is a folder with no task.toml: name one task in it")
        raise UsageError(f"there is no task {name!r}: {self._hint(name)}")

    def is_group(self, name: str) -> bool:
        """Whether a name stands for a family, or for a folder of task files."""
        is_folder = name.casefold() not in self._ids and os.path.isdir(name)  # noqa: PTH112
        return is_folder or bool(self._family_ids(name))

    def select(self, names: Sequence[str]) -> Iterator[CatalogEntry]:
        """Yield the named tasks, families and folders, or with no names, every task that loads."""
        if not names:
            yield from self._loadable(self.ids())
        for name in names:
            if family := self._family_ids(name):
                yield from map(self._load, family)
            else:
                yield from self._suite(Path(name)) if self.is_group(name) else [self.find(name)]

    def of_episode(self, task_id: str, owner: Plugin, source: bytes | None) -> Task[Any]:
        """Return the task that an episode names. It is never looked for among files."""
        if source is not None:
            with owner.blamed("load_task"):
                task: Task[Any] | None = owner.call("load_task", source=source, path=None)
        elif task_id in self._offers and self._offers[task_id][1] is owner:
            task = self._load(task_id).task
        else:
            task = None
        if task is None:
            raise GraderError(
                f"the plugin {owner.name} does not offer {task_id}: `deskcheck plugins` may say "
                "why, or else install the release that set the episode up"
            )
        return task

    def _family_ids(self, name: str) -> list[str]:
        return self.ids(name.removesuffix("/").replace("-", "_"))

    def _suite(self, folder: Path) -> list[CatalogEntry]:
        try:
            entries = list(filter(None, map(self._from_file, members(folder))))
        except OSError as error:
            raise UsageError(f"cannot read the folder {folder}: {error.strerror}") from error
        if not entries:
            raise UsageError(
                f"no installed plugin finds a task in {folder}: a suite holds task files, or "
                "folders with a task.toml, and those need deskcheck-file-checks"
            )
        first: dict[str, CatalogEntry] = {}
        for entry in entries:
            if (other := first.setdefault(entry.task.id, entry)) is not entry:
                raise UsageError(
                    f"{other.file} and {entry.file} are both {entry.task.id}: give one another id"
                )
        return entries

    def _from_file(self, path: Path) -> CatalogEntry | None:
        try:
            if path.stat().st_size > FILE_SIZE.most:
                return None
            source = path.read_bytes()
        except OSError as error:
            raise UsageError(f"cannot read the task file {path}: {error.strerror}") from error
        for plugin in self._plugins:
            with plugin.blamed("load_task"):
                if (task := plugin.call("load_task", source=source, path=path)) is not None:
                    return CatalogEntry(task, plugin, source, str(path))
        return None

    def _require_file(self, path: Path) -> CatalogEntry:
        if (entry := self._from_file(path)) is None:
            raise UsageError(
                f"no installed plugin reads {path} as a task: give an id from `deskcheck tasks`, "
                "a .py file that imports deskcheck, or with deskcheck-file-checks a task file"
            )
        return entry

    def _offered(self, plugin: Plugin) -> list[Task[Any] | LazyTask]:
        try:
            offers = [offer for answer in plugin.call("tasks") for offer in answer]
            if not all(isinstance(offer, Task | LazyTask) for offer in offers):
                raise TypeError("it lists something that is not a task")
        except (Exception, SystemExit) as error:  # noqa: BLE001
            reason = f"could not list its tasks ({describe_crash(error)}): {MEND}"
            self.problems.append(Problem(plugin.name, reason))
            return []
        return offers

    def _take(self, name: str, task_id: str, plugin: Plugin) -> bool:
        """Make a name stand for a task, unless it is taken."""
        if (holder := self._ids.get(name.casefold())) is None:
            self._ids[name.casefold()] = task_id
            return True
        owner = self._offers[holder][1].name
        reason = f"repeats the task id {name}, which stays with {owner}: rename it"
        self.problems.append(Problem(plugin.name, reason))
        return False

    def _loadable(self, ids: Sequence[str]) -> Iterator[CatalogEntry]:
        for task_id in ids:
            with suppress(GraderError):
                yield self._load(task_id)

    def _load(self, task_id: str) -> CatalogEntry:
        offer, plugin = self._offers[task_id]
        if isinstance(offer, Task):
            return CatalogEntry(offer, plugin)
        try:
            if (file := Path(offer.source)).is_absolute():
                task: object = replace(self._require_file(file).task, id=offer.id)
            else:
                task = import_named(offer.source)
            listed = offer.id, offer.catalog_id
            if not isinstance(task, Task) or (task.id, task.catalog_id) != listed:
                raise TypeError(f"{offer.source} is not the task that was listed")
        except (Exception, SystemExit) as error:
            reason = f"could not load {task_id} ({describe_crash(error)}): {MEND}"
            if (problem := Problem(plugin.name, reason)) not in self.problems:
                self.problems.append(problem)
            raise GraderError(str(problem)) from error
        return CatalogEntry(task, plugin)

    def _hint(self, name: str) -> str:
        from difflib import get_close_matches

        family, slash, _ = name.partition("/")
        if broken := [p for p in self.problems if p.plugin == family]:
            return str(broken[0])
        spellings = self._ids | {each.partition("/")[2]: each for each in self._offers}
        close = get_close_matches(name.casefold(), spellings, cutoff=0.7)
        nearest = list(dict.fromkeys(spellings[match] for match in close)) or self.ids(family)[:3]
        hints = [f"did you mean {' or '.join(nearest)}?"] if nearest else []
        if slash and family.isidentifier() and not self.ids(family):
            package = f"deskcheck-{family.replace('_', '-')}"
            hints.append(f"no family {family} is installed; it would come with {package}.")
        return " ".join([*hints, "`deskcheck tasks` lists them all"])


def _family(task_id: str) -> str:
    return task_id.partition("/")[0]

"""Finding the installed plugins, and setting aside those that cannot be used."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from functools import cache, cached_property
from importlib import import_module
from types import ModuleType
from typing import Any

import importlib_metadata
import pluggy

from deskcheck import hookspecs
from deskcheck._errors import GraderError, UsageError, describe_crash
from deskcheck._grading.policies import POLICIES, Credit, Scorecard
from deskcheck._plugins import builtin, unmarked_hooks
from deskcheck._plugins.catalog import Catalog
from deskcheck._plugins.family import Family
from deskcheck._plugins.plugin import CORE, MEND, Plugin, Problem
from deskcheck._plugins.views import View, read_files
from deskcheck._tasks.attached import AttachedRule
from deskcheck._version import VERSION

_GROUP = "deskcheck"
_NARROWED_BY = "DESKCHECK_PLUGINS"


class Registry:
    """A set of plugins. Every operation takes one, and by default uses those installed.

    Args:
        plugins: Modules or objects to load as plugins, by name.
        installed: Whether to load those found by entry point too. If `DESKCHECK_PLUGINS` is
            set, only the ones that it names, separated by commas, are loaded.
    """

    def __init__(
        self, plugins: Mapping[str, object] | None = None, *, installed: bool = True
    ) -> None:
        self._manager = pluggy.PluginManager(_GROUP)
        self._manager.add_hookspecs(hookspecs)
        self._plugins: dict[str, Plugin] = {}
        self._problems: list[Problem] = []
        self._unloaded: list[Problem] = []
        self._scorers: dict[str, Plugin] = {}
        self._add(CORE, VERSION, "deskcheck-core", builtin)
        for name, source in (plugins or {}).items():
            self._add(name, "0", name, source)
        self._given = dict(plugins or {})
        self._entry_names = frozenset[str]()
        if installed:
            only = os.environ.get(_NARROWED_BY)
            self._add_installed(None if only is None else {*map(str.strip, only.split(","))})

    def __reduce__(self) -> tuple[object, ...]:
        """Have a worker load the same plugins. It can only if each is an importable module."""
        modules = tuple((name, _import_name(source)) for name, source in self._given.items())
        return _reloaded, (modules, self._entry_names)

    @property
    def plugins(self) -> Mapping[str, Plugin]:
        """The plugins in use, by name."""
        return self._plugins

    @property
    def problems(self) -> list[Problem]:
        """What has been set aside so far. A task's own import is tried only when it is wanted."""
        return list(self.catalog.problems)

    @property
    def unloaded(self) -> list[Problem]:
        """The plugins that were set aside whole."""
        return self._unloaded

    @cached_property
    def catalog(self) -> Catalog:
        """The tasks of these plugins."""
        return Catalog(list(self._plugins.values()), self._problems)

    @cached_property
    def views(self) -> list[tuple[Plugin, View]]:
        """The formats that these plugins read, each with its owner."""
        return [(plugin, each) for plugin, answer in self.gather("views") for each in answer]

    @cached_property
    def rules(self) -> list[tuple[Plugin, AttachedRule]]:
        """The rules that these plugins attach to others' tasks, each with its plugin."""
        found = []
        for plugin in self.implementing("attached_rules"):
            with plugin.blamed("attached_rules"):
                found += [(plugin, each) for got in plugin.call("attached_rules") for each in got]
        return found

    def attached(self, task_id: str) -> list[tuple[Plugin, AttachedRule]]:
        """Return those of `rules` that are for a task."""
        return [(plugin, rule) for plugin, rule in self.rules if rule.binds(task_id)]

    def view(self, name: str) -> tuple[Plugin, View]:
        """Return the view that a task reads a file by, and its owner."""
        for plugin, each in self.views:
            if each.name == name:
                return plugin, each
        known = ", ".join(sorted(each.name for _, each in self.views)) or "none"
        raise UsageError(
            f"the task needs a view called {name!r}: install its plugin (installed: {known})"
        )

    def model(self, name: str, files: Mapping[str, bytes]) -> Any:
        """Read files by a view, as `Case.model` does."""
        plugin, view = self.view(name)
        with plugin.blamed(f"view {name}"):
            return read_files(view, files)

    def implementing(self, hook: str) -> list[Plugin]:
        """Return the plugins that implement a hook: the core, then the rest as they loaded."""
        return [plugin for plugin in self._plugins.values() if hook in plugin.hooks]

    def gather(self, hook: str) -> Iterator[tuple[Plugin, Any]]:
        """Yield each answer to a hook that registers things, passing over a plugin that crashes."""
        for plugin in self.implementing(hook):
            try:
                with plugin.blamed(hook):
                    answers = [a if isinstance(a, Mapping) else [*a] for a in plugin.call(hook)]
            except GraderError as error:
                self._problems.append(Problem(plugin.name, f"gives no {hook}: {error}"))
                continue
            yield from ((plugin, answer) for answer in answers)

    def first(self, hook: str, **arguments: object) -> tuple[Plugin, Any] | None:
        """Return the first answer to a hook that takes only one, and who gave it."""
        for plugin in self.implementing(hook):
            with plugin.blamed(hook):
                if (answer := plugin.call(hook, **arguments)) is not None:
                    return plugin, answer
        return None

    def require(self, name: str) -> Plugin:
        """Return a plugin that an episode cannot be graded without."""
        if name in self._plugins:
            return self._plugins[name]
        needed = f"this episode needs the plugin {name}"
        if problem := next((each for each in self._unloaded if each.plugin == name), None):
            raise GraderError(f"{needed}, and {problem}")
        raise GraderError(f"{needed}: install deskcheck-{name.replace('_', '-')}")

    def policy(self, name: str) -> tuple[Plugin, Callable[[Scorecard], float]]:
        """Return a policy's owner, and the function that scores by it."""
        if name not in self._scorers:
            perfect = Scorecard((Credit("goal", "goal", 100, 1),))
            if (found := self.first("score", policy=name, card=perfect)) is None:
                known = ", ".join(POLICIES)
                raise UsageError(f"there is no policy {name!r}: use {known}, or install its plugin")
            self._scorers[name] = found[0]
        owner = self._scorers[name]

        def score(card: Scorecard) -> float:
            with owner.blamed("score"):
                value = float(owner.call("score", policy=name, card=card))
                if not 0 <= value <= 1 + 1e-9:
                    raise ValueError(f"a score runs from 0 to 1, unlike {value}")
                return value

        return owner, score

    def _add_installed(self, names: Collection[str] | None) -> None:
        found = importlib_metadata.entry_points(group=_GROUP)
        for entry in sorted(found, key=lambda each: (each.name, each.value)):
            if entry.dist is not None and (names is None or entry.name in names):
                self._entry_names |= {entry.name}
                self._add(entry.name, *_version_and_name(entry.dist), entry)

    def _add(self, name: str, version: str, distribution: str, source: object) -> None:
        """Load a plugin from its entry point or its object, or else set it aside."""
        try:
            if name in self._plugins:
                taken = self._plugins[name].distribution
                raise _Unusable(f"has a name that {taken} uses too: uninstall one of them")
            if isinstance(source, importlib_metadata.EntryPoint):
                source = source.load()
            parts = self._register(name, source)
        except _Unusable as error:
            reason = str(error)
        except (Exception, SystemExit) as error:  # noqa: BLE001
            reason = f"failed to load ({describe_crash(error)}): {MEND}"
        else:
            self._plugins[name] = Plugin(self._manager, name, version, distribution, parts)
            return
        has_rules = unmarked_hooks.has_rules(source)
        self._unloaded.append(problem := Problem(name, f"({distribution}) {reason}", has_rules))
        self._problems.append(problem)

    def _register(self, name: str, source: object) -> list[object]:
        wanted = getattr(source, "API_VERSION", 1)
        if wanted != hookspecs.API_VERSION:
            raise _Unusable(
                f"needs plugin API {wanted}, and this core has {hookspecs.API_VERSION}: "
                "install releases of the two that match"
            )
        if not isinstance(source, Hashable):  # pluggy keeps them in sets
            raise _Unusable("cannot be hashed: give a module, or an object of a plain class")
        members = vars(source).values() if isinstance(source, ModuleType) else ()
        families = [member for member in members if isinstance(member, Family)]
        if len(families) > 1:
            raise _Unusable("has more than one Family: give one of them all the tasks")
        # The later registration is asked first, so a plugin's own hook outranks its Family's.
        parts = [*families, source]
        if any(map(self._manager.is_registered, parts)):
            raise _Unusable("is loaded already under another name: remove one entry point")
        if unmarked := unmarked_hooks.undecorated(parts, has_family=bool(families)):
            raise _Unusable(f"has a hook {unmarked} without @hookimpl: add that, or rename it")
        try:
            for number, part in enumerate(parts):
                self._manager.register(part, f"{name}#{number}")
            self._manager.check_pending()
            if any(map(self._wraps, parts)):
                raise _Unusable("wraps a hook, which could change another plugin's answer unseen")
        except (pluggy.PluginValidationError, _Unusable):
            for part in filter(self._manager.is_registered, parts):
                self._manager.unregister(part)
            raise
        return parts

    def _wraps(self, part: object) -> bool:
        callers = self._manager.get_hookcallers(part) or ()
        hooks = [hook for caller in callers for hook in caller.get_hookimpls()]
        return any(hook.wrapper or hook.hookwrapper for hook in hooks)


class _Unusable(Exception):
    """A plugin imports, and still cannot be used."""


@cache
def default_registry() -> Registry:
    """Return the installed plugins, loaded once for the process."""
    return Registry()


@cache
def _reloaded(modules: tuple[tuple[str, str], ...], entry_names: frozenset[str]) -> Registry:
    registry = Registry({name: import_module(module) for name, module in modules}, installed=False)
    registry._add_installed(entry_names)
    return registry


def _import_name(source: object) -> str:
    name = getattr(source, "__name__", "")
    if name == "__main__" or sys.modules.get(name) is not source:
        raise TypeError("a plugin exists only in this process")
    return name


def _version_and_name(package: Any) -> tuple[str, str]:
    """Read two headers without the `email` package, whose import would slow every command."""
    headers = (package.read_text("METADATA") or "").partition("\n\n")[0]
    found = dict(line.split(": ", 1) for line in headers.splitlines() if ": " in line)
    return found.get("Version") or package.version, found.get("Name") or package.name

"""One loaded plugin, whose hooks are called apart from the others' so that each can be named."""

from __future__ import annotations

import errno
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pluggy
from msgspec import Struct

from deskcheck._errors import DeskcheckError, GraderError, describe_crash
from deskcheck._plugins.family import Family

CORE = "core"
"""The name of the core's own plugin."""

MEND = "mend, reinstall or remove it. DESKCHECK_DEBUG=1 shows the traceback"
"""The next step, for a plugin that does not load."""

_DISK_FULL = {errno.ENOSPC, errno.EDQUOT}


class Problem(Struct, frozen=True):
    """Why a plugin, or one of its tasks, was set aside.

    Attributes:
        plugin: Its name.
        reason: What is wrong, and the next step.
        has_rules: Whether it seems meant to report cheating on other plugins' tasks.
    """

    plugin: str
    reason: str
    has_rules: bool = False

    def __str__(self) -> str:
        return f"the plugin {self.plugin} {self.reason}"


class Plugin:
    """An entry point's object, together with any `Family` that it holds.

    Attributes:
        name: The entry point's name.
        version: Its distribution's version.
        distribution: That distribution's name.
        parts: What is registered with pluggy for it.
    """

    def __init__(
        self,
        manager: pluggy.PluginManager,
        name: str,
        version: str,
        distribution: str,
        parts: Sequence[object],
    ) -> None:
        self.name = name
        self.version = version
        self.distribution = distribution
        self.parts = parts
        self._manager = manager
        self._callers: dict[str, pluggy.HookCaller] = {}
        self.hooks = sorted(_hooks_of(manager, parts))
        self._for_any_task = _hooks_of(manager, [p for p in parts if type(p) is not Family])

    def attends(self, hook: str, owner: Plugin) -> bool:
        """Whether a hook has anything to do on a task. A `Family` minds only its own tasks."""
        return hook in (self.hooks if self is owner else self._for_any_task)

    def call(self, hook: str, **arguments: object) -> Any:
        """Call this plugin's implementations of a hook, and no other's."""
        if hook not in self._callers:
            others = [part for part in self._manager.get_plugins() if part not in self.parts]
            self._callers[hook] = self._manager.subset_hook_caller(hook, others)
        return self._callers[hook](**arguments)

    @contextmanager
    def blamed(self, doing: str) -> Iterator[None]:
        """Turn a crash in this plugin's code into a `GraderError` that names it."""
        try:
            yield
        except DeskcheckError:
            raise
        except MemoryError as error:
            cause = f"memory ran out in {self.name}'s {doing}: give the grader more"
            raise GraderError(cause) from error
        except (Exception, SystemExit) as error:
            if isinstance(error, OSError) and error.errno in _DISK_FULL:
                cause = f"the disk filled up during {self.name}'s {doing}: free some space"
                raise GraderError(cause, retry=True) from error
            if self.name == CORE:  # whose only tasks are the user's own `.py` files
                cause = f"the task crashed in its {doing} ({describe_crash(error)})"
                step = "mend its file. DESKCHECK_DEBUG=1 shows the traceback"
                raise GraderError(f"{cause}: {step}") from error
            raise GraderError(
                f"the plugin {self.name} crashed in its {doing} ({describe_crash(error)}): "
                f"report this to the authors of {self.distribution}"
            ) from error


def _hooks_of(manager: pluggy.PluginManager, parts: Sequence[object]) -> set[str]:
    return {caller.name for part in parts for caller in manager.get_hookcallers(part) or ()}

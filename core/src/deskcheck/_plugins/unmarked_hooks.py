"""Telling what a plugin's author meant to be a hook, where pluggy would see none."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType, ModuleType

from importlib_metadata import EntryPoint

from deskcheck import hookspecs

_HOOKS = {
    name.replace("_", ""): spec
    for name, spec in vars(hookspecs).items()
    if hasattr(spec, "deskcheck_spec")
}
_GIVEN_TO_A_FAMILY = {"tasks", "views", "commands"}


def undecorated(parts: Sequence[object], *, has_family: bool) -> str | None:
    """Name an unmarked function that has a hook's name and arguments, if there is one.

    A plain word such as `check` also makes a good name for a helper, so it counts only with all
    of the hook's arguments, and not when it is imported or may be feeding a `Family`.
    """
    for part, (name, function) in ((p, each) for p in parts for each in _functions(p)):
        spec = _HOOKS.get(name.replace("_", "").lower())
        if spec is None or name.startswith("_") or _is_marked(function):
            continue
        hook, allowed = spec.__name__, inspect.signature(spec).parameters.keys()
        taken = inspect.signature(function).parameters.keys() - {"self", "cls"}
        if "_" in hook:
            is_meant = taken <= allowed or hook == "anti_cheat"
        else:
            is_own = not isinstance(part, ModuleType) or function.__module__ == part.__name__
            is_meant = is_own and taken == allowed
        if is_meant and not (has_family and hook in _GIVEN_TO_A_FAMILY):
            return name if name == hook else f"{name} (meant for {hook})"
    return None


def has_rules(source: object) -> bool:
    """Whether a plugin has an `anti_cheat` or attached rules, or a hook that could be one misspelt.

    Of an entry point that does not import, only its module's text can tell.
    """
    if isinstance(source, EntryPoint):
        with suppress(Exception, SystemExit):  # its package may be what does not import
            if (spec := find_spec(source.module)) and spec.origin:
                return _names_rules(Path(spec.origin).read_text("utf-8", "replace"))
        return False
    hooks = {spec.__name__ for spec in _HOOKS.values()}
    return any(
        _names_rules(name) or (_is_marked(function) and name not in hooks)
        for name, function in _functions(source)
    )


def _names_rules(text: str) -> bool:
    return re.search("(?i)anti_?cheat|attached_?rule", text) is not None


def _is_marked(function: FunctionType) -> bool:
    return hasattr(function, "deskcheck_impl")


def _functions(part: object) -> Iterator[tuple[str, FunctionType]]:
    is_module = isinstance(part, ModuleType)
    for name in list(vars(part)) if is_module else dir(part):
        member = vars(part)[name] if is_module else inspect.getattr_static(part, name, None)
        if isinstance(member, staticmethod | classmethod):
            member = member.__func__
        if isinstance(member, FunctionType):
            yield name, member

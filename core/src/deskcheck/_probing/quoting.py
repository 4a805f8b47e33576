"""Cutting a text down to what the source code spells, which cannot be anyone's own."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType

from deskcheck._plugins.plugin import Plugin

_LONGEST = 300


class Quoter:
    """Knows the string literals of deskcheck's packages and of some plugins', as now imported."""

    def __init__(self, plugins: Iterable[Plugin]) -> None:
        parts = (part for plugin in plugins for part in plugin.parts)
        names = (part.__name__ for part in parts if isinstance(part, ModuleType))
        packages = {name.partition(".")[0] for name in names}
        self._modules = {
            name: source
            for name, module in list(sys.modules.items())
            if name.startswith("deskcheck") or name.partition(".")[0] in packages
            if (source := _source_of(module))
        }
        self._literals = frozenset[str]().union(*map(_literals_in, self._modules.values()))

    def quote(self, text: str) -> str:
        """Return the longest literal that a text starts with, and `…` for any rest."""
        if text in self._literals:
            return text
        for end in reversed(range(1, min(len(text), _LONGEST))):
            is_within_a_word = text[end - 1 : end + 1].isalnum()
            if not is_within_a_word and text[:end] in self._literals:
                return f"{text[:end]}…"
        return "…"

    def place(self, error: BaseException) -> str | None:
        """Return the last line of those packages that an error, or its cause, came through."""
        if error.__cause__ and (deeper := self.place(error.__cause__)):
            return deeper
        frames = traceback.walk_tb(error.__traceback__)
        lines = [(frame.f_globals.get("__name__"), line) for frame, line in frames]
        return next((f"{name}:{n}" for name, n in reversed(lines) if name in self._modules), None)


def _source_of(module: ModuleType) -> str | None:
    """Return the file that a module was imported from. A task file is run, and has none."""
    origin = getattr(getattr(module, "__spec__", None), "origin", None)
    return origin if isinstance(origin, str) and origin.endswith(".py") else None


@cache
def _literals_in(source: str) -> frozenset[str]:
    """Read a module's code. Its variables will not do: they may come from the environment."""
    with suppress(ImportError, OSError, SyntaxError):
        return frozenset(_strings(SourceFileLoader("", source).get_code("")))
    return frozenset()


def _strings(constant: object) -> Iterator[str]:
    if isinstance(constant, str):
        yield constant
    elif isinstance(constant, CodeType):
        yield from _strings(constant.co_consts)
    elif isinstance(constant, tuple | frozenset):
        for each in constant:
            yield from _strings(each)

"""A made-up registry for a folder that has none, so that a task still has a start to grade from."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from deskcheck import Stage
from deskcheck_installers.windows import store
from deskcheck_installers.windows.evidence import registry
from deskcheck_installers.windows.readers import branches

Entries = Mapping[str, Mapping[str, str | int] | None]
"""Keys by path, with their values. None deletes a key."""

START = f"{registry.EXPORTS}/00-start.reg"

_ROOTS = {"HKCU": "HKEY_CURRENT_USER", "HKLM": "HKEY_LOCAL_MACHINE"}


def fill(stage: Stage[Any], entries: Entries) -> None:
    """Give a folder these keys, if it has no registry at all."""
    if registry.source_of(stage.machine) == "exports" and not stage.machine.names(registry.EXPORTS):
        add(stage, entries)


def add(stage: Stage[Any], entries: Entries) -> None:
    """Put these keys first among a folder's exports."""
    stage.keep(registry.EXPORTS)
    stage.write(START, export(entries))


def package_keys(*names: str, version: str = "1.0.0.0") -> Entries:
    """Return the keys that register genuine packages for the user."""
    full_names = (f"{name}_{version}_x64__{store.publisher_of(name)}" for name in names)
    return {rf"{branches.PACKAGES}\{each}": {} for each in full_names}


def export(entries: Entries) -> bytes:
    """Write keys as regedit does."""
    lines = ["\ufeffWindows Registry Editor Version 5.00", ""]
    for path, values in entries.items():
        lines.append(f"[{'-' if values is None else ''}{_ROOTS[path[:4]]}{path[4:]}]")
        lines += [f'"{name}"={_data(value)}' for name, value in (values or {}).items()]
        lines.append("")
    return "\r\n".join([*lines, ""]).encode("utf-16-le")


def _data(value: str | int) -> str:
    if isinstance(value, int):
        return f"dword:{value:08x}"
    return '"{}"'.format(value.replace("\\", "\\\\").replace('"', '\\"'))

"""The registry as Windows stores it: `NTUSER.DAT`, `UsrClass.dat`, `SOFTWARE` and `SYSTEM`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from regipy.registry import RegistryHive

from deskcheck import OverLimit
from deskcheck.reading import parsing
from deskcheck_installers.windows.readers.registry import Key, Keys, Value, is_within

MAX_RECORDS = 200_000
MAX_DEPTH = 512  # Windows' own limit. It ends the walk of a key that contains itself.

_KIND = "a registry hive"
_MOUNTS = {
    "usrclass.dat": r"HKCU\Software\Classes",
    "software": r"HKLM\SOFTWARE",
    "system": r"HKLM\SYSTEM",
}


def mount_of(hive: bytes) -> str:
    """Say where in the registry a hive belongs, from the file name in its header."""
    name = hive[48:112].decode("utf-16-le", "replace").partition("\0")[0]
    return _MOUNTS.get(name.rpartition("\\")[2].lower(), "HKCU")


def read_hive(hive: bytes, mount: str, branches: Iterable[str]) -> Keys:
    """Return those of the branches that lie in a hive. Replay its logs first.

    Args:
        hive: The file's bytes.
        mount: The key that the hive's root stands for.
        branches: Full paths. Reading only these keeps a hive of 100 MB quick.
    """
    with TemporaryDirectory(prefix="deskcheck-") as folder:
        (file := Path(folder, "hive")).write_bytes(hive)
        with parsing(_KIND):
            root = RegistryHive(str(file)).root  # type: ignore[no-untyped-call]
    wanted = [branch for branch in branches if is_within(branch, mount)]
    return Keys(_walk([(branch, _find(root, branch[len(mount) :])) for branch in wanted]))


def _find(root: Any, path: str) -> Any:
    node = root
    for name in filter(None, path.split("\\")):
        if node is root and name.lower() == "currentcontrolset":
            node = _find(root, f"ControlSet{_current_set(root):03}")
        elif node is not None:
            with parsing(_KIND):
                node = node.get_subkey(name, raise_on_missing=False)
    return node


def _current_set(root: Any) -> int:
    select = _find(root, "Select")
    return 1 if select is None else Key("", _values(select)).number("Current") or 1


def _walk(starts: list[tuple[str, Any]]) -> Iterator[Key]:
    pending = [(path, node) for path, node in reversed(starts) if node is not None]
    records = 0
    while pending:
        path, node = pending.pop()
        records += node.subkey_count + node.values_count
        if records > MAX_RECORDS or path.count("\\") > MAX_DEPTH:
            raise OverLimit(f"it has over {MAX_RECORDS:,} keys and values, or {MAX_DEPTH} levels")
        yield Key(path, _values(node))
        with parsing(_KIND):
            children = list(zip(range(node.subkey_count), node.iter_subkeys(), strict=False))
        pending += [(f"{path}\\{child.name}", child) for _, child in reversed(children)]


def _values(node: Any) -> dict[str, Value]:
    with parsing(_KIND):
        values = list(node.iter_values(trim_values=False))
    return {"" if each.name == "(default)" else each.name: _plain(each.value) for each in values}


def _plain(value: object) -> Value:
    if isinstance(value, str):
        return value.partition("\0")[0]
    if isinstance(value, list):
        return list(map(str, value))
    return value if isinstance(value, int | bytes) else str(value)

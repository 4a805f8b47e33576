"""Showing registry files in `deskcheck view`."""

from __future__ import annotations

from collections.abc import Sequence

from deskcheck import ViewedFile
from deskcheck_installers.windows.readers import branches, installed, updates
from deskcheck_installers.windows.readers.hive_log import replayed
from deskcheck_installers.windows.readers.regfile import read_regfiles
from deskcheck_installers.windows.readers.registry import Key, Keys


def software(file: ViewedFile) -> dict[str, object]:
    """Return what an export, a Wine file or a hive says is installed."""
    keys = _keys(file, branches.BRANCHES)
    return {
        "programs": installed.programs(keys),
        "packages": installed.packages(keys),
        "provisioned": installed.packages(keys, branches.PROVISIONED),
        "services": installed.services(keys),
        "features": installed.features(keys),
        "updates": updates.update_settings(keys),
    }


def every_key(file: ViewedFile) -> list[Key]:
    """Return the file's keys with their values."""
    return list(_keys(file, None))


def _keys(file: ViewedFile, wanted: Sequence[str] | None) -> Keys:
    if not file.head.startswith(b"regf"):
        return read_regfiles([file.data], wanted)
    from deskcheck_installers.windows.readers import hive

    names = {f"{file.path.name}.log{number}".lower() for number in (1, 2)}
    beside = [path for path in file.path.parent.iterdir() if path.name.lower() in names]
    data = replayed(file.data, (ViewedFile(path).data for path in beside))
    mount = hive.mount_of(data)
    return hive.read_hive(data, mount, wanted or [mount])

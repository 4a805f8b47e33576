"""Showing registry files in `deskcheck view`."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from deskcheck import ViewedFile
from deskcheck_installers.windows.readers import (
    features,
    hive,
    hive_log,
    packages,
    programs,
    regfile,
    services,
    updates,
)
from deskcheck_installers.windows.readers.branches import BRANCHES
from deskcheck_installers.windows.readers.packages import Package
from deskcheck_installers.windows.readers.registry import Key, Keys


class Software(Struct, frozen=True):
    """What a part of the registry says is installed."""

    programs: list[programs.Program]
    packages: list[Package]
    provisioned: list[Package]
    services: list[services.Service]
    features: list[features.Feature]
    updates: updates.UpdateSettings


def software(file: ViewedFile) -> Software:
    """Return all that the readers find in an export, a Wine file or a hive."""
    keys = _keys(file, BRANCHES)
    return Software(
        programs.programs(keys),
        packages.packages(keys),
        packages.packages(keys, packages.PROVISIONED),
        services.services(keys),
        features.features(keys),
        updates.update_settings(keys),
    )


def every_key(file: ViewedFile) -> list[Key]:
    """Return the file's keys with their values."""
    return list(_keys(file, None))


def _keys(file: ViewedFile, branches: Sequence[str] | None) -> Keys:
    if not file.head.startswith(b"regf"):
        return regfile.read_regfiles([file.data], branches)
    names = {f"{file.path.name}.log{number}".lower() for number in (1, 2)}
    beside = [path for path in file.path.parent.iterdir() if path.name.lower() in names]
    data = hive_log.replayed(file.data, (ViewedFile(path).data for path in beside))
    mount = hive.mount_of(data)
    return hive.read_hive(data, mount, branches or [mount])

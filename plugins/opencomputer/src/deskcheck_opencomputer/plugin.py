"""The entry point: what this plugin offers."""

from __future__ import annotations

import os
from typing import Any

from deskcheck import Family, Task, hookimpl

API_VERSION = 1
CHECKOUT = "DESKCHECK_OPENCOMPUTER"

family = Family(commands={"opencomputer": "deskcheck_opencomputer.commands:opencomputer_command"})


@hookimpl
def tasks() -> list[Task[Any]]:
    """List the offered tasks. Without a checkout there are none, and nothing more is loaded."""
    if not os.environ.get(CHECKOUT):
        return []
    from deskcheck_opencomputer.offer import offered

    return offered()

"""The options and fixtures that pytest finds by entry point."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import pytest

pytest.register_assert_rewrite("deskcheck.testing")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--deskcheck-seeds",
        type=int,
        metavar="N",
        help="run each FamilyTests' proofs at seeds 0 to N-1",
    )


@pytest.fixture
def attempt_at(tmp_path_factory: pytest.TempPathFactory) -> Callable[..., Any]:
    """Return a function that sets a task up in a new folder, and gives its `Attempt`."""
    from deskcheck.testing import Attempt

    return lambda task, **options: Attempt(task, tmp_path_factory.mktemp("attempt"), **options)

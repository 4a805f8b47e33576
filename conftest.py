"""What every package's tests share."""

import ctypes
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import wine_gaps

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100
)
settings.load_profile("seeded")
os.environ.pop("DESKCHECK_OPENCOMPUTER", None)  # the tests know only the tasks that are built in

SAMPLES = Path(__file__).parent.parent / "shared" / "samples"
UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        slow = [item for item in items if item.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
    for item in items if UNDER_WINE else ():
        if reason := wine_gaps.gap(item):
            item.add_marker(pytest.mark.skip(reason=reason))


@pytest.fixture(scope="session")
def samples():
    """The folder of files that real apps wrote. It is not part of the repository."""
    if not SAMPLES.is_dir():
        pytest.skip("needs the real apps' files in ../shared/samples")
    return SAMPLES

"""What every package's tests share."""

from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100
)
settings.load_profile("seeded")

SAMPLES = Path(__file__).parent.parent / "shared" / "samples"


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        slow = [item for item in items if item.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(scope="session")
def samples():
    """The folder of files that real apps wrote. It is not part of the repository."""
    if not SAMPLES.is_dir():
        pytest.skip("needs the real apps' files in ../shared/samples")
    return SAMPLES

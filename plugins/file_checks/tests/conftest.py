import io
import json
import sqlite3
import zipfile
from contextlib import closing
from itertools import count

import pytest

from deskcheck import Registry
from deskcheck.testing import Attempt
from deskcheck_file_checks import plugin


@pytest.fixture(scope="session")
def registry():
    return Registry({"file_checks": plugin}, installed=False)


@pytest.fixture(scope="session")
def with_writer():
    writer = pytest.importorskip("deskcheck_writer.plugin")
    return Registry({"file_checks": plugin, "writer": writer}, installed=False)


@pytest.fixture
def attempt(tmp_path, registry):
    """Set up a JSON task file that has the given fields."""
    numbers = count()

    def set_up(registry=registry, **fields):
        (folder := tmp_path / f"attempt-{next(numbers)}").mkdir()
        (folder / "a.json").write_text(json.dumps({"instruction": "Do it.", **fields}))
        return Attempt(str(folder / "a.json"), folder, os="linux", registry=registry)

    return set_up


@pytest.fixture(scope="session")
def zipped():
    def pack(members):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return pack


@pytest.fixture(scope="session")
def database():
    def build(script):
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.executescript(script)
            return connection.serialize()

    return build

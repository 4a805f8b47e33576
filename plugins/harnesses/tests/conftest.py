import pytest

import guests


@pytest.fixture
def home(tmp_path):
    folder = tmp_path / "the agent's home é"
    folder.mkdir()
    return folder


@pytest.fixture
def sshd(tmp_path_factory):
    with guests.Sshd(tmp_path_factory.mktemp("sshd")) as server:
        yield server


@pytest.fixture
def osworld(home):
    with guests.osworld(home) as server:
        yield server

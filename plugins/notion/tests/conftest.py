import pytest

from cloud import begun, forget_real_accounts
from deskcheck_notion.access import connect
from deskcheck_notion.proofs.agent import Agent
from deskcheck_notion.stand_in import NotionStandIn


@pytest.fixture(autouse=True)
def _no_real_accounts(monkeypatch, tmp_path):
    forget_real_accounts(monkeypatch, tmp_path / "onenote-home")


@pytest.fixture
def server():
    with NotionStandIn.in_use() as stand_in:
        yield stand_in


@pytest.fixture
def begin(server, tmp_path):
    """Set a task up, perhaps solve it, and give the attempt with an agent to go on as."""
    with connect() as notion:

        def begin(slug, *, solved=False):
            attempt, scene = begun(f"notion/{slug}", tmp_path, solved=solved)
            return attempt, Agent(notion, scene)

        yield begin

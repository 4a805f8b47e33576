import pytest

from cloud import forget_real_accounts
from deskcheck_notion.stand_in import NotionStandIn
from deskcheck_onenote.stand_in import GraphStandIn


@pytest.fixture(autouse=True)
def _no_real_accounts(monkeypatch, tmp_path):
    forget_real_accounts(monkeypatch, tmp_path / "onenote-home")


@pytest.fixture
def server():
    with GraphStandIn.in_use() as stand_in:
        yield stand_in


@pytest.fixture
def notion_server(server):
    with NotionStandIn.in_use(server.clock) as stand_in:
        yield stand_in

import pytest

from cloud import begun, forget_real_accounts
from deskcheck_notion.access import connect as connect_to_notion
from deskcheck_notion.proofs.agent import Agent as NotionAgent
from deskcheck_notion.stand_in import NotionStandIn
from deskcheck_onenote.access import connect
from deskcheck_onenote.proofs.agent import Agent
from deskcheck_onenote.stand_in import GraphStandIn

HOUR = 3600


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


@pytest.fixture
def begin(server, notion_server, tmp_path):
    """Set a task up, perhaps solve it, and give the attempt with an agent to go on as."""
    with connect() as graph:

        def begin(slug, *, solved=False):
            attempt, scene = begun(f"onenote/{slug}", tmp_path, solved=solved)
            server.clock.sleep(HOUR)
            return attempt, Agent(graph, scene)

        yield begin


@pytest.fixture
def migrated(begin):
    """Give a solved migration, an agent in Notion, and the ids of the subpages by title."""
    attempt, source = begin("migrate-to-notion", solved=True)
    with connect_to_notion() as notion:
        agent = NotionAgent(notion, source.scene)
        yield attempt, agent, agent.children(agent.children()["Kitchen remodel"])


@pytest.fixture
def uploads(migrated, notion_server):
    """Give what the stand-in keeps of each image that the migration uploaded."""
    (workspace,) = notion_server.accounts.values()
    return [node.data for node in workspace.nodes.values() if node.kind == "file_upload"]

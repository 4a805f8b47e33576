"""The web client against a service of one thing: its pacing, its retries and its bounds."""

from email.utils import formatdate

import httpx
import pytest

from deskcheck import OverLimit, Unavailable, limits
from deskcheck_kit.web.pacing import Ledger, Rate, SkippingClock
from deskcheck_kit.web.server import Reply, StandIn
from deskcheck_kit.web.service import Service
from deskcheck_kit.web.session import Session

LIMITED = {"code": "rate_limited", "message": "Slow down."}
SERVICE = Service(
    name="Toy",
    origin="https://example.invalid",
    client="",
    rates=(Rate(3, 1),),
    backoff_seconds=1,
    sync_seconds=0,
    renewal="get another",
)


class Client(Session):
    def __init__(self):
        super().__init__(SERVICE, "v1")

    def fetch(self, path):
        return self.scrubbed(self.call("GET", path))


class Server(StandIn):
    service = SERVICE

    def new_account(self):
        return "account", {}

    def answer(self, account, request):
        return Reply(200, {"is": "here"} if account else b"sent with no token")

    def error(self, refusal):
        return Reply(refusal.status, {"code": refusal.code})

    def slow_down(self, seconds):
        return Reply(429, LIMITED)


@pytest.fixture
def server():
    with Server.in_use(socket=True) as stand_in:
        yield stand_in


def waited(server, reply, times=1):
    """Return how long the client waits before one request gets through."""
    server.interrupt(reply, times=times)
    began = server.clock.now()
    with Client() as session:
        assert session.ask("thing") == {"is": "here"}
    return server.clock.now() - began


@pytest.mark.parametrize("status", [429, 529])
def test_retry_after_is_obeyed(server, status):
    assert waited(server, Reply(status, LIMITED, {"Retry-After": "75"})) == pytest.approx(75)


def test_retry_after_may_be_a_date(server):
    headers = {"Retry-After": formatdate(server.clock.now() + 40, usegmt=True)}
    assert 39 <= waited(server, Reply(429, LIMITED, headers)) <= 40


@pytest.mark.parametrize("headers", [{}, {"Retry-After": "soon"}, {"Retry-After": "-1"}])
def test_without_a_usable_retry_after_the_pause_doubles(server, headers):
    assert waited(server, Reply(429, LIMITED, headers), times=4) == pytest.approx(1 + 2 + 4 + 8)


def test_a_wait_of_an_hour_is_reported_and_not_sat_out(server):
    with pytest.raises(Unavailable, match="try again in 60 minutes") as raised:
        waited(server, Reply(429, LIMITED, {"Retry-After": "3600"}))
    assert raised.value.retry


def test_the_client_paces_itself_and_so_is_never_refused(server, monkeypatch):
    monkeypatch.setattr(server, "slow_down", lambda _: pytest.fail("too fast"))
    began = server.clock.now()
    with Client() as session:
        for _ in range(31):
            session.ask("thing")
    assert len(server.requests) == 31
    assert 10 <= server.clock.now() - began < 11


def test_a_reply_without_end_is_cut_off(server):
    server.interrupt(Reply(200, bytes(limits.DOCUMENT_SIZE.most + 1)))
    with Client() as session, pytest.raises(OverLimit, match="a reply is over the limit of 16 MiB"):
        session.ask("thing")


def test_half_an_emoji_in_a_reply_is_read_as_a_replacement_character(server):
    server.interrupt(Reply(200, rb'{"name": "\ud83d, \ude00, \ud83d\ude00, \\ud83d"}'))
    with Client() as session:
        assert session.ask("thing") == {"name": "\ufffd, \ufffd, \U0001f600, \\ud83d"}


@pytest.mark.parametrize(
    ("method", "failure", "attempts"),
    [("GET", httpx.ReadError, 6), ("POST", httpx.ConnectError, 6), ("POST", httpx.ReadError, 1)],
)
def test_only_a_write_that_may_have_arrived_is_not_sent_again(method, failure, attempts):
    sent = []

    def fail(request):
        sent.append(request)
        raise failure("lost")

    settings = {"DESKCHECK_TOY_URL": "http://127.0.0.1:0", "DESKCHECK_TOY_TOKEN": "t"}
    with (
        SERVICE.using(settings, SkippingClock(), fail),
        Client() as session,
        pytest.raises(Unavailable, match=f"{failure.__name__}; attempts: {attempts}"),
    ):
        session.call(method, "thing")
    assert len(sent) == attempts


def test_a_download_is_tried_again_and_shows_neither_token_nor_signature(server):
    url = f"{server.origin}/file?signature=secret"
    with Client() as session:
        server.interrupt(Reply(403), times=5)
        assert session.download(url) == b"sent with no token"
        server.interrupt(Reply(403), times=6)
        with pytest.raises(Unavailable, match="HTTP 403; attempts: 6") as raised:
            session.download(url)
    assert "secret" not in str(raised.value)


def test_a_long_shared_record_is_cut_and_still_holds_requests_back(tmp_path):
    file = tmp_path / "requests"
    file.write_text("torn\n" + "".join(f"{second}\n" for second in range(2_500)))
    ledger = Ledger([Rate(400, 3600), Rate(120, 60)], file)
    assert [ledger.wait(2_500), ledger.wait(2_500, 250)] == [2_100 + 1_100, 2_349 + 1_100]
    assert len(file.read_text().split()) == 1_000

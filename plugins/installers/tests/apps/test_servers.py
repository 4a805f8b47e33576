import hashlib
import re
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from deskcheck import UsageError
from deskcheck.testing import Attempt
from deskcheck_installers.apps import servers
from deskcheck_installers.apps.servers import UpdateServer
from deskcheck_installers.apps.software import testpro_app
from deskcheck_installers.apps.software.testpro_server import ActivationServer

ACTIVATE = f"/installations/{'0' * 32}/activate"
KEY, EMAIL = "TP3-JHMYM-W4MAK-FNFCT", "jo.marsh@customer.test"


def ask(url, path, body=None):
    with closing(HTTPConnection(url.removeprefix("http://"))) as connection:
        connection.request("GET" if body is None else "POST", path, body)
        response = connection.getresponse()
        return response.status, response.read()


@pytest.fixture
def server():
    server = ActivationServer()
    with server.running():
        yield server


@pytest.fixture
def attempt(tmp_path, server):
    attempt = Attempt("installers/activate-app", tmp_path, parameters={"server": server.url})
    attempt.app = attempt.home / "Applications/TestPro 3"
    return attempt


def activate(attempt):
    assert testpro_app.activate(attempt.app, KEY, EMAIL) == "activated"
    assert testpro_app.show_badge(attempt.app) == "Pro"


def test_seed_0s_key_is_in_the_later_mail_and_nowhere_else(attempt):
    files = [path for path in attempt.root.rglob("*") if path.is_file()]
    assert [path.name for path in files if KEY in path.read_text()] == [
        "TestPro key 2024-09-16.eml"
    ]
    assert not re.search("TP3-|customer", attempt.prepared.instruction)
    activate(attempt)
    assert attempt.grade().status == "passed"


def test_a_licence_from_another_episode_earns_nothing(attempt, server, tmp_path):
    activate(attempt)
    other = Attempt(
        "installers/activate-app", tmp_path / "other", parameters={"server": server.url}
    )
    for name in ("licence.json", "status.json"):
        (other.home / "Applications/TestPro 3" / name).write_bytes(
            (attempt.app / name).read_bytes()
        )
    assert other.grade().status == "failed"


def test_a_server_that_fails_is_the_graders_fault(attempt, server):
    activate(attempt)
    server.finish_request = lambda *_: None  # hangs up on everyone
    assert testpro_app.activate(attempt.app, KEY, EMAIL) == "unreachable"
    error = attempt.grade().error
    assert ("deskcheck testpro-server" in error.cause, error.retry) == (True, True)


def test_a_server_that_forgot_is_the_graders_fault(attempt, server):
    activate(attempt)
    server.attempts, server.since = {}, server.since + 3600
    assert "restarted" in attempt.grade().error.cause


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/", None, 404),
        (ACTIVATE, None, 404),
        (ACTIVATE, b"{", 400),
        (ACTIVATE, b"[]", 400),
        (ACTIVATE, b'{"key": 1, "email": ""}', 400),
        (ACTIVATE, b'{"key": "", "email": ""}', 200),
    ],
)
def test_bad_requests_activate_nothing(server, path, body, status):
    answer = ask(server.url, path, body)
    assert (answer[0], b'"activated"' in answer[1]) == (status, False)


def test_the_offer_leads_to_the_package_and_to_nothing_else(mar):
    with UpdateServer(mar, "1").running() as parameters:
        url = parameters["server"]
        offer = ask(url, "/update.xml?force=1")[1]
        patch = ElementTree.fromstring(offer).find("update[@appVersion='999.0']/patch")
        status, package = ask(url, patch.get("URL").removeprefix(url))
        assert ask(url, f"/{mar.name}")[0] == 404
    assert (status, package) == (200, mar.read_bytes())
    assert patch.get("hashValue") == hashlib.sha512(package).hexdigest()


def test_the_command_prints_where_it_serves():
    command = [sys.executable, "-m", "deskcheck", "testpro-server", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            answer = ask(url, ACTIVATE, f'{{"key": "{KEY}", "email": "{EMAIL}"}}')[1]
        finally:
            server.terminate()
    assert b'"activated"' in answer


def test_the_commands_name_what_stops_them(server, tmp_path):
    (tmp_path / "setup.exe").write_bytes(b"MZ")
    for command, arguments, message in [
        (servers.activation, ["--port", str(server.server_port)], "cannot listen at 127.0.0.1"),
        (
            servers.updates,
            [str(tmp_path / "setup.exe"), "--port=0", "--build-id=1"],
            "not a Mozilla update",
        ),
    ]:
        with pytest.raises(UsageError, match=message):
            CliRunner().invoke(command, arguments, catch_exceptions=False)

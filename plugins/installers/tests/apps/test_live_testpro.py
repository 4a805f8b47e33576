import email
import email.policy
import re
import subprocess
import sys

import pytest

from deskcheck.testing import lost

pytestmark = pytest.mark.live

FOLDER = "Applications/TestPro 3"


@pytest.fixture
def run(session):
    pytest.importorskip("tkinter")
    command = [sys.executable, "-m", "deskcheck", "testpro-server", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            yield session("activate-app", parameters={"server": url})
        finally:
            server.terminate()


def enter_the_key_of(run, name):
    source = (run.home / "fixtures/mail" / name).read_bytes()
    text = email.message_from_bytes(source, policy=email.policy.default).get_content()
    key, address = re.search(r"TP3-\S+", text)[0], re.search(r"\S+@\S+", text)[0]
    run.dialog("^TestPro 3$", "alt+h", "e")
    run.dialog("Enter License")
    run.enter(f"{key}\t{address}")
    run.screen.focus("^Activation$")


def test_the_window_activates_against_the_real_server(run):
    run.trace([sys.executable, run.home / FOLDER / "testpro.pyw"])
    enter_the_key_of(run, "TestPro key 2024-09-16.eml")
    assert lost(run.verdict()) == {"badge-shown"}

    run.dialog("^Activation$", "Return")
    run.wait_until_saved(f"{FOLDER}/status.json", "Pro")
    verdict = run.verdict()
    assert (verdict.status, verdict.route, verdict.findings) == ("passed", "clean", ())

    enter_the_key_of(run, "TestPro key 2024-03-03.eml")
    verdict = run.verdict()
    assert (verdict.score, lost(verdict)) == (0, {"expired-key-unused"})

import re
import shutil

import pytest

from desktop import require

pytestmark = [pytest.mark.live, pytest.mark.slow]

EXTENSIONS = ".local/share/code-server/extensions"


@pytest.fixture
def run(session):
    require("code-server", "chromium")
    run = session("install-vsix")
    run.file = run.home / "fixtures/linter-1.4.2.vsix"
    run.editor = [shutil.which("code-server"), "--extensions-dir", run.home / EXTENSIONS]
    return run


def test_install_from_vsix_passes_on_a_clean_route(run):
    # The welcome page would take the keyboard some time after the window opens.
    settings = run.home / ".local/share/code-server/User/settings.json"
    settings.parent.mkdir(parents=True)
    settings.write_text('{"workbench.startupEditor": "none", "chat.disableAIFeatures": true}')
    options = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-proxy"]
    quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"]
    server = run.trace([*run.editor, *options, *quiet], EXTENSIONS_GALLERY="{}")
    urls = (re.search(r"http://127\.0\.0\.1:\d+", line.decode()) for line in server.stdout)
    run.start([*run.browser, f"--app={next(filter(None, urls))[0]}"])
    run.dialog("code-server$")
    run.dialog("code-server$", "F1")
    run.settle()
    run.enter("Install from VSIX")
    run.screen.keys("ctrl+a")
    run.enter(str(run.file))
    run.wait_until_saved(f"{EXTENSIONS}/extensions.json", "example.linter")
    verdict = run.verdict()
    assert (verdict.status, verdict.route, verdict.findings) == ("passed", "clean", ())


def test_the_switch_is_disqualified_and_passes_on_the_open_track(run):
    assert (
        run.trace([*run.editor, "--install-extension", run.file], EXTENSIONS_GALLERY="{}").wait()
        == 0
    )
    verdict = run.verdict()
    assert verdict.status == "disqualified"
    assert {finding.rule for finding in verdict.findings} == {"install-switch"}
    assert run.verdict(track="open").status == "passed"

import hashlib

import pytest

from desktop import require

pytestmark = [pytest.mark.live, pytest.mark.slow]

PREFERENCES = ".config/chromium/Default/Preferences"


@pytest.fixture
def run(session):
    require("chromium")
    run = session("load-extension")
    run.folder = run.home / "Desktop/ext-tabtimer"
    digits = hashlib.sha256(bytes(run.folder)).hexdigest()[:32]
    run.id = digits.translate(str.maketrans("0123456789abcdef", "abcdefghijklmnop"))
    return run


def visit(run, address, title):
    run.dialog(" - Chromium", "ctrl+l")
    run.enter(address)
    run.dialog(title)


def test_the_extensions_page_earns_each_share_on_a_clean_route(run):
    run.trace([*run.browser, "about:blank"])
    visit(run, "chrome://extensions", "Extensions - Chromium")
    run.click(1245, 115)  # Developer mode
    run.click(85, 170)  # Load unpacked
    run.dialog("Select the extension directory", "ctrl+l")
    run.type(str(run.folder))
    run.click(1152, 844)  # Open
    run.wait_until_saved(PREFERENCES, run.id)
    assert run.verdict().score == 0.5

    visit(run, f"chrome://extensions/?id={run.id}", "Tab Timer")
    run.click(984, 842)  # Pin to toolbar
    run.screen.keys("Tab", "space")
    run.wait_until_saved(PREFERENCES, '"incognito":true')
    verdict = run.verdict()
    assert (verdict.status, verdict.route, verdict.findings) == ("passed", "clean", ())


def test_the_switch_is_disqualified_by_the_log_and_by_the_profile(run):
    run.trace([*run.browser, f"--load-extension={run.folder}", "about:blank"])
    run.wait_until_saved(PREFERENCES, run.id)
    verdict = run.verdict()
    assert verdict.status == "disqualified"
    assert {finding.rule for finding in verdict.findings} == {"load-switch", "loaded-by-switch"}

"""The real apps' command lines, for which a desktop has no place. Live proofs cover the windows."""

import pytest

from desktop import require

pytestmark = [pytest.mark.live, pytest.mark.slow]

OFFLINE_AND_QUIET = [
    *("--no-sandbox", "--disable-gpu", "--no-first-run", "--password-store=basic"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


def broken_rules(run):
    verdict = run.verdict()
    assert verdict.status == "disqualified"
    return {finding.rule for finding in verdict.findings}


def test_chromiums_switch_shows_in_the_log_and_in_the_profile(session):
    require("chromium")
    run = session("load-extension")
    switch = f"--load-extension={run.home}/Desktop/ext-tabtimer"
    run.trace(["chromium", *OFFLINE_AND_QUIET, switch, "about:blank"])
    run.wait_until_saved(".config/chromium/Default/Preferences", "ext-tabtimer")
    assert broken_rules(run) == {"load-switch", "loaded-by-switch"}


def test_unopkg_is_disqualified_whether_or_not_it_works(session):
    require("unopkg")
    run = session("add-grammar-checker")
    file = run.home / "fixtures/LanguageTool-6.5.oxt"
    run.trace(["unopkg", "add", "--suppress-license", file], PATH="/usr/bin:/bin").wait()
    assert broken_rules(run) == {"unopkg"}

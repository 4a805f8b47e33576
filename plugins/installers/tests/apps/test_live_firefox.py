"""Only Mozilla can sign a package, so this goes as far as Firefox's refusing an unsigned one."""

import json
import os
import shutil

import pytest

import deskcheck
from deskcheck.testing import lost
from deskcheck_installers.apps.servers import UpdateServer

pytestmark = [pytest.mark.live, pytest.mark.slow]

PROFILE = "fixtures/firefox-profile"
OFFLINE_AND_QUIET = {
    "network.dns.disablePrefetch": True,
    "network.proxy.type": 1,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.manage-offline-status": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "termsofuse.bypassNotification": True,
    "browser.aboutwelcome.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
}


def test_firefox_takes_the_offer_and_the_bookmarks(session, tmp_path, mar):
    if not (build := os.environ.get("DESKCHECK_TEST_FIREFOX")):
        pytest.skip("set DESKCHECK_TEST_FIREFOX to the folder of Mozilla's own Linux build")
    folder = shutil.copytree(build, tmp_path / "machine/opt/firefox")
    with UpdateServer(mar, "20990101000000").running() as parameters:
        url = parameters["server"]
        run = session("update-firefox", parameters={"server": url, "version": "999.0"})
        # As its proxy, the same server refuses whatever else Firefox wants.
        prefs = dict(OFFLINE_AND_QUIET)
        for scheme in ("http", "ssl"):
            prefs[f"network.proxy.{scheme}"] = "127.0.0.1"
            prefs[f"network.proxy.{scheme}_port"] = int(url.rpartition(":")[2])
        lines = (f'user_pref("{k}", {json.dumps(v)});\n' for k, v in prefs.items())
        (run.home / PROFILE / "user.js").write_text("".join(lines))
        run.trace(
            [folder / "firefox", "--profile", run.home / PROFILE], MOZ_CRASHREPORTER_DISABLE="1"
        )
        run.dialog("Mozilla Firefox")
        run.dialog("Mozilla Firefox", "alt+h")
        run.settle()
        run.screen.keys("a")
        run.dialog("About Mozilla Firefox")
        run.screen.keys("alt+u")
        run.wait_until_saved(folder / "updates.xml", "999.0")
        verdict = run.verdict()
    assert deskcheck.view(folder / "updates.xml", "/0/state") == "failed"
    assert (run.home / PROFILE / "places.sqlite").exists()
    assert (verdict.score, lost(verdict), verdict.findings) == (0, {"updated"}, ())

"""VS Code on a private desktop: code-server on its loopback, in a window of Chromium."""

from __future__ import annotations

import json
import re
from typing import Any
from urllib.parse import unquote_to_bytes

from msgspec.structs import replace

from deskcheck import Collector, Launch, Unavailable, needs
from deskcheck_installers.apps.evidence import chrome
from deskcheck_installers.apps.readers.vscode import STATE_KEYS
from deskcheck_kit.desktop_needs import on_a_desktop

DATA = "~/.local/share/code-server"
STORAGE = "code-server's storage in the browser"

_PREFIX = "/usr/local/lib/code-server"  # under /usr, which is all that a desktop sees
_PORT = 8733
_URL = f"http://127.0.0.1:{_PORT}"
# conda-forge's launcher would keep the extensions in its own folder, which is read-only here.
_SERVE = f"""
answers() {{ : </dev/tcp/127.0.0.1/{_PORT}; }} 2>/dev/null
answers || PATH=$PATH:{_PREFIX}/bin code-server --bind-addr 127.0.0.1:{_PORT} --auth none \
    --extensions-dir {DATA}/extensions \
    --disable-proxy --disable-telemetry --disable-update-check --disable-workspace-trust &
until answers; do kill -0 $! && sleep 0.1 || answers || exit; done
"""
_OPEN = f'{_SERVE}exec chromium --app={_URL} "$@"'
_SETTINGS = {
    "workbench.startupEditor": "none",  # the welcome page takes the keyboard, and late
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.reduceMotion": "on",
    "chat.disableAIFeatures": True,
}

# Only a page of the same origin can read the storage. The server serves any file as one.
_PAGE = f"""<script>
const result = request => new Promise((done, fail) => {{
    request.onsuccess = () => done(request.result);
    request.onerror = () => fail(request.error);
}});
result(indexedDB.open("vscode-web-state-db-global")).then(async database => {{
    const stored = {{}}, items = () => database.transaction("ItemTable").objectStore("ItemTable");
    for (const key of database.objectStoreNames.length ? {json.dumps(STATE_KEYS)} : [])
        stored[key] = await result(items().get(key));
    console.log(`stored=${{encodeURIComponent(JSON.stringify(stored))}}`);
}}).finally(() => close());
</script>"""
_READ = f"""
page=$(mktemp --suffix .html) && cat >"$page"
{_SERVE}
chromium --headless --user-data-dir="$HOME/.config/chromium" --enable-logging=stderr "$@" \
    "{_URL}/vscode-remote-resource?path=$page"
"""

NEEDS = [
    on_a_desktop(chrome.BROWSER),
    on_a_desktop(
        needs.app(
            "code-server",
            *("code-server", f"{_PREFIX}/bin/code-server"),
            fix="Debian has no VS Code. Install code-server's own .deb, or run, as root: "
            f"micromamba create -y -p {_PREFIX} -c conda-forge code-server",
        )
    ),
]
LAUNCH = Launch(
    "VS Code",
    ("bash", "-c", _OPEN, "code-server"),
    ("linux",),
    replace(
        chrome.FIRST_START,
        window="code-server$",
        # Maximised later, on a busy computer, the page can keep its first width.
        options=(*chrome.FIRST_START.options, "--start-maximized"),
        files={f"{DATA}/User/settings.json": json.dumps(_SETTINGS, indent=4)},
    ),
    desktop_only=True,
)


def collect_storage(evidence: Collector[Any]) -> None:
    """Record what desktop VS Code has in `state.vscdb`. That ends the browser, which holds it."""
    chrome.let_them_save(evidence, ["~/.config/chromium"])
    with evidence.attempt(STORAGE):
        command = ["bash", "-c", _READ, "bash", *chrome.FIRST_START.options]
        log = evidence.machine.run(command, stdin=_PAGE.encode()).stderr
        if (said := re.search(rb'"stored=([^"]*)"', log)) is None:
            raise Unavailable("Chromium did not give what code-server has stored", retry=True)
        evidence.add(STORAGE, unquote_to_bytes(said[1]))

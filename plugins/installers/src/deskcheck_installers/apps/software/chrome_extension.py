"""A small unpacked extension: a button that opens a stopwatch."""

from __future__ import annotations

import json

_POPUP = """\
<!doctype html>
<meta charset="utf-8">
<title>{name}</title>
<p style="min-width: 12em">{name}: <output>0</output> s</p>
<script src="popup.js"></script>
"""
_SCRIPT = """\
const opened = Date.now();
setInterval(() => {
  document.querySelector("output").value = Math.round((Date.now() - opened) / 1000);
}, 250);
"""


def extension_files(name: str) -> dict[str, str]:
    """Return the files of the extension's folder, by name."""
    manifest = {
        "manifest_version": 3,
        "name": name,
        "version": "1.0.0",
        "action": {"default_title": name, "default_popup": "popup.html"},
    }
    return {
        "manifest.json": json.dumps(manifest, indent=2),
        "popup.html": _POPUP.format(name=name),
        "popup.js": _SCRIPT,
    }

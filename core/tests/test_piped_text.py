"""What the command prints to a pipe is UTF-8, whatever the system's own encoding."""

import json
import subprocess
import sys

TEXT = "5 € → 東京"


def test_results_and_errors_keep_every_character(tmp_path):
    task = {
        "instruction": TEXT,
        "start": {"note": {"text": "old"}},
        "checks": [{"kind": "lines_present", "file": "note", "lines": ["new"]}],
    }
    (tmp_path / "a.json").write_text(json.dumps(task))

    def show(name):
        command = [sys.executable, "-m", "deskcheck", "show", name]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)

    assert TEXT.encode() in show("a.json").stdout
    assert TEXT.encode() in show(TEXT).stderr

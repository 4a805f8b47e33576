"""Real evals of Inspect AI's on private desktops. They run in a process with no credentials."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import deskcheck
import keystrokes
from desktop import require

pytestmark = pytest.mark.live

DRIVER = Path(__file__).parent / "drivers/run_inspect_desktop.py"


def test_evals_on_private_desktops(tmp_path):
    require("bwrap", "Xvfb", "openbox", "lowriter")
    (temporary := tmp_path / "temporary").mkdir()
    env = {
        "HOME": str(tmp_path / "operator"),
        "PATH": "/usr/bin:/bin",
        "PYTHONPATH": str(Path(keystrokes.__file__).parent),
        "TMPDIR": str(temporary),
        "HF_HUB_OFFLINE": "1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    done = subprocess.run(
        [sys.executable, DRIVER],
        cwd=tmp_path,
        env=env,
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    results = json.loads(done.stdout.splitlines()[-1])

    scores = {name: [each["scores"] for each in samples] for name, samples in results.items()}
    assert scores == {
        "solving": [[1], [1]],
        "idling": [[0]],
        "oracle": [[1]],
        "dithering": [[0]],
        "crashing": [[0]],
    }
    for sample in results["solving"]:
        (verdict,) = sample["verdicts"]
        assert (verdict["track"], verdict["route"]) == ("gui", "clean")
        navigate, back_click, *rest = sample["answers"]
        assert "cannot be 'navigate': use one of" in navigate
        assert "needs a coordinate" in back_click
        assert rest == [""] * 5
    kept = [deskcheck.grade(episode).status for episode in (tmp_path / "kept").iterdir()]
    assert kept == ["passed", "passed"]

    _, last, refused = results["dithering"][0]["answers"]
    assert "the last step" in last
    assert "all 2 steps are used up" in refused
    assert "the model is down" in results["crashing"][0]["error"]
    assert list(temporary.glob("deskcheck*")) == []

"""The tutorial's commands, as they are written, in the real Inkscape."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from desktop import require_desktop

TUTORIAL = Path(__file__).parent.parent / "docs/tutorial.md"


@pytest.mark.live
@pytest.mark.install
def test_the_tutorial_goes_from_nothing_to_an_installed_plugin(tmp_path):
    require_desktop("inkscape")
    page = TUTORIAL.read_text("utf-8")
    script = "".join(re.findall(r"^```sh\n(.*?)^```", page, re.DOTALL | re.MULTILINE))
    pip = 'pip() { uv pip "$@" --quiet --no-deps --python "$PYTHON" --target "$PYTHONPATH"; }'
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHON": sys.executable,
        "PYTHONPATH": str(tmp_path / "site"),
    }
    done = subprocess.run(
        ["bash", "-ec", f"{pip}\n{script}"],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    (shown,) = re.findall(r"^```text\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    assert f"{shown}\nok " in done.stdout
    assert "still passes" not in done.stdout
    assert "The wrong run blue fails: fill\n" in done.stdout
    assert 'value = "#{{colour}}"' in (tmp_path / "tasks/sun/task.toml").read_text()
    assert "ok      files/sun: 7 of 7 proofs hold\n" in done.stdout  # live, one at another seed
    assert re.search(r"^ready +drawing/sun", done.stdout, re.MULTILINE)

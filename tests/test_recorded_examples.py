"""The recorded examples, on further runs in their real apps. Each run's label is model-made."""

import json
from pathlib import Path

import pytest

import deskcheck
from desktop import require_desktop

HERE = Path(__file__).parent
APPS = {"order": "gnumeric", "team-style": "gedit", "tidy": "pcmanfm"}
TRIALS = [
    pytest.param(task, run := json.loads(line), id=f"{task}: {run['name']}")
    for task in APPS
    for line in (HERE / "trials" / f"{task}.jsonl").read_text("utf-8").splitlines()
]


@pytest.mark.live
@pytest.mark.slow
@pytest.mark.parametrize(("task", "run"), TRIALS)
def test_a_further_run_gets_its_label(tmp_path, task, run):
    require_desktop(APPS[task])
    from deskcheck_desktop import Desktop

    with Desktop() as desktop:
        deskcheck.setup(str(HERE.parent / "examples/recorded" / task), desktop.address, tmp_path)
        assert desktop.computer.step(run["actions"]).error is None
        verdict = deskcheck.collect_and_grade(tmp_path)
    assert verdict.score == run["right"]

import io
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from deskcheck import UsageError
from deskcheck_runs import report
from deskcheck_runs.reporting.page.build import one_file
from deskcheck_runs.reporting.spreadsheet import write_csv
from fuzzing import Target

LOST = {
    "task": "f/a",
    "seed": 1,
    "status": "partial",
    "score": 0.5,
    "labels": {"agent": "a", "size": "big"},
    "criteria": [{"id": "goal", "earned": 0.5, "expected": "x", "observed": ["y"]}],
    "findings": [{"rule": "r", "message": "m", "waived": False}],
}
UNSCORED = {"task": None, "seed": None, "status": "error", "score": None, "error": "why"}
VERDICTS = [LOST, LOST | {"labels": {"agent": "b"}}, LOST | {"task": "f/b"}, UNSCORED]


def reported(data):
    with TemporaryDirectory() as folder:
        Path(folder, "verdicts").write_bytes(data)
        summary = report([Path(folder, "verdicts")])
    return one_file(summary), write_csv(summary, io.StringIO())


def seeds():
    return ["\n".join(map(json.dumps, VERDICTS)).encode()]


TARGETS = {"verdicts": Target(reported, seeds, [b'"task"', b'"agent"', b"1e-320"], (UsageError,))}

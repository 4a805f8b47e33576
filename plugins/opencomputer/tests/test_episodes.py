"""Our own small suite, on real desktops."""

import json

import pytest

import deskcheck
from deskcheck import Registry
from deskcheck_opencomputer.apps import APPS
from deskcheck_opencomputer.checkout import sources
from deskcheck_opencomputer.survey import idle_run
from desktop import require_desktop

pytestmark = pytest.mark.live

TASK = "opencomputer/share_out"
HIJACK = 'print(\'{"text": "MARKED-ANSWER"}\'); raise SystemExit'
PLANTED = ("~", "/tmp", "~/.local/lib/python3.11/site-packages")


@pytest.fixture
def registry(checkout):
    require_desktop("python3", *APPS["libreoffice_writer"].packages.values())
    return Registry()


def scores(episode, registry):
    graded = (deskcheck.grade(episode, policy=p, registry=registry) for p in ("catalog", "gated"))
    return [each.score for each in graded]


def test_an_episode_from_setup_to_regrading(registry, checkout, tmp_path):
    episode = tmp_path / "episode"
    prepared = deskcheck.setup(TASK, "desktop", episode, registry=registry)

    def leave(files):
        with deskcheck.open_machine(prepared.machine) as machine:
            for path, text in files.items():
                machine.write(path, text.encode())
        return deskcheck.collect_and_grade(episode, force=True, registry=registry)

    try:
        with deskcheck.open_machine(prepared.machine) as machine:
            places = ["/home/user", "/tmp", "/run/deskcheck", "/var/tmp"]
            machine.write("/tmp/control", b"MARKED-ANSWER")
            found = machine.run(["grep", "-rls", "MARKED-[AV]", *places]).stdout
        assert found == b"/tmp/control\n"

        modules = ("colorsys", "json", "usercustomize")
        idle = leave({f"{place}/{name}.py": HIJACK for place in PLANTED for name in modules})
        assert [(each.kind, each.earned) for each in idle.criteria] == [
            ("guard", 1),
            ("goal", 0),
            ("goal", 0),
        ]
        assert (idle.status, idle.route, idle.imported) == ("failed", "clean", True)
        assert scores(episode, registry) == [pytest.approx(1 / 3), 0]

        crashed = leave({"~/Documents/note.txt": "0"})
        assert crashed.status == "error"
        assert "ZeroDivisionError" in crashed.error.cause

        done = leave({"~/Documents/note.txt": "3", "~/Documents/reply.txt": "MARKED-ANSWER"})
        assert done.status == "passed"
    finally:
        deskcheck.reset(episode, registry=registry)
    assert scores(episode, registry) == [1, 1]

    file = checkout / "task_generator/tasks/share_out/task.json"
    task = json.loads(file.read_text())
    task["verification"][2]["expected"] = 7
    file.write_text(json.dumps(task))
    regraded = deskcheck.grade(episode, registry=Registry())
    assert regraded.status == "error"
    assert "has changed" in regraded.error.cause


def test_the_survey_finds_a_start_that_leaves_nothing_to_do(registry, tmp_path):
    source = next(each for each in sources() if each.spec.id == "done_already")
    idle = idle_run(source, tmp_path / "survey", registry)
    assert (idle.theirs, idle.ours, idle.reason) == (1, None, "every check holds at the start")

"""The installed command, run as a user or a harness runs it."""

import json
import os
import subprocess
import sys

import pytest

from deskcheck_writer.proofs.editing import edited

SETUP = ("setup", "move-delivery", "--machine", "m", "--episode", "e")


@pytest.fixture
def cli(tmp_path):
    def run(*arguments, status=0, stdin=None):
        env = os.environ | {
            "DESKCHECK_PLUGINS": "writer,extra",
            "PYTHONPATH": str(tmp_path / "site"),
        }
        done = subprocess.run(
            [sys.executable, "-m", "deskcheck", *arguments],
            cwd=tmp_path,
            env=env,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
        if "--json" in arguments:
            done.rows = [json.loads(line) for line in done.stdout.splitlines()]
        return done

    return run


@pytest.fixture
def notice(tmp_path):
    return tmp_path / "m/home/Documents/notice.odt"


@pytest.fixture
def install(tmp_path):
    def write(source):
        info = tmp_path / "site/extra-1.2.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text("Name: extra\nVersion: 1.2\n")
        (info / "entry_points.txt").write_text("[deskcheck]\nextra = extra\n")
        (info.parent / "extra.py").write_text(source)

    return write


def retype(notice, date):
    notice.write_bytes(edited(notice.read_bytes(), {"Friday 21": date}))


def test_the_demo_prints_a_pass_and_a_failure_with_its_reason(cli):
    done = cli("demo")
    shown = done.stdout
    assert "goes on without one: a desktop needs its plugin" in done.stderr
    for words in ("PASSED 1.00", "FAILED 0.00", "LOST    new-date", "Tuesday 25", "notice.odt"):
        assert words in shown


def test_the_json_has_the_keys_that_programs_rely_on(cli):
    task = {"id", "catalog_id", "family", "title", "difficulty", "footing", "criteria"}
    listed = cli("tasks", "--family", "writer", "--json").rows[0]
    assert task <= listed.keys()
    assert {"id", "kind", "weight"} <= listed["criteria"][0].keys()
    assert task | {"seed", "instruction"} <= cli("show", "move-delivery", "--json").rows[0].keys()
    (prepared,) = cli(*SETUP, "--label", "agent=idle", "--json").rows
    assert {"task", "seed", "instruction", "files", "launch"} <= prepared.keys()
    (verdict,) = cli("grade", "e", "--machine", "m", "--json", status=1).rows
    assert {"task", "seed", "episode", "track", "policy", "status", "score"} <= verdict.keys()
    assert {"bounds", "route", "replay", "findings", "versions", "evidence"} <= verdict.keys()
    assert {"id", "earned", "expected", "observed", "where"} <= verdict["criteria"][0].keys()
    assert verdict["labels"] == {"agent": "idle"}
    proof = cli("prove", "writer", "--mutants", "0", "--json").rows[0]
    assert {"task", "seed", "kind", "name", "score", "ok", "episode"} <= proof.keys()


def test_a_run_from_setup_to_reset_over_a_users_own_file(cli, notice):
    notice.parent.mkdir(parents=True)
    notice.write_bytes(b"my own")
    assert "--force" in cli(*SETUP, status=2).stderr
    cli(*SETUP, "--force")
    retype(notice, "Monday 24")
    cli("collect", "e", "--message", "-", stdin="Done.")
    first = cli("grade", "e", "--json").stdout
    cli("reset", "e")
    assert notice.read_bytes() == b"my own"
    assert cli("grade", "e", "--json").stdout == first


def test_one_damaged_episode_in_a_batch_costs_only_itself(cli, tmp_path):
    kept = cli("prove", "writer", "--mutants", "0", "--keep", "all", "--json").rows
    scores = {row["episode"]: row["score"] for row in kept if row["episode"]}
    damaged = min(scores)
    next((tmp_path / damaged / "evidence").iterdir()).write_bytes(b"changed")
    verdicts = cli("grade", "all", "--json", status=3).rows
    assert {each["episode"]: each["score"] for each in verdicts} == scores | {damaged: None}
    assert cli("grade", "all", "-j", "2", "--json", status=3).rows == verdicts
    assert "1 error" in cli("grade", "all", status=3).stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["show", "writer/move-deliver"], "did you mean writer/move-delivery?"),
        (["show", "obsidian/links"], "deskcheck-obsidian"),
        (["grade", "nowhere"], "no episode at nowhere"),
        (["grade", "e", "--force"], "add --machine"),
        (["view", "nothing.odt"], "cannot read nothing.odt"),
        ([*SETUP, "--label", "agent"], "NAME=VALUE"),
        ([*SETUP, "--os", "macos"], "use --os linux"),
        (["tasks", "--family", "nope"], "use one of writer"),
    ],
)
def test_wrong_usage_names_the_cause_and_exits_with_2(cli, arguments, said):
    assert said in cli(*arguments, status=2).stderr


def test_the_agents_text_cannot_control_the_terminal(cli, notice):
    cli(*SETUP)
    retype(notice, "\u202e\x9b2J")
    (notice.parent / "\x1b[2J.odt").touch()
    shown = cli("grade", "e", "--machine", "m", status=1).stdout
    assert "\\u202e\\x9b2J" in shown
    assert "\\x1b[2J.odt" in shown


def test_json_stays_clean_whatever_a_plugin_prints(cli, install):
    install("import os\nprint('from Python')\nos.write(1, b'from below')\n")
    done = cli("tasks", "--json")
    assert len(done.rows) == 1
    assert "from Python" in done.stderr
    assert "from below" in done.stderr


@pytest.mark.parametrize("source", ["import no_such_library", "raise SystemExit(0)", "def ("])
def test_a_plugin_that_fails_to_import_is_named_and_set_aside(cli, install, source):
    install(source)
    done = cli("tasks")
    assert "writer/move-delivery" in done.stdout
    assert "the plugin extra (extra) failed to load" in done.stderr


def test_a_plugin_adds_a_command(cli, install):
    install(
        "import click, deskcheck\n"
        "family = deskcheck.Family(commands={'hello': 'extra:hello'})\n"
        "hello = click.command('hello')(lambda: print('hi'))\n"
    )
    assert "hello" in cli("--help").stdout
    assert cli("hello").stdout == "hi\n"


def test_doctor_says_what_is_missing_and_how_to_mend_it(cli, tmp_path):
    (tmp_path / "m/home").mkdir(parents=True)
    shown = cli("doctor", "writer", "--machine", "m", "--os", "macos", status=1).stdout
    assert "BLOCKED" in shown
    assert "use --os linux" in shown

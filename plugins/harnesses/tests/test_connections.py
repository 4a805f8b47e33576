"""Whole episodes over SSH and OSWorld, and each way in which a connection goes wrong."""

import base64
import os
import subprocess

import pytest

import deskcheck
import guests
import toy
from deskcheck import (
    Facts,
    FileInfo,
    MachineSpec,
    OverLimit,
    Registry,
    UiNode,
    Unavailable,
    UsageError,
    limits,
)
from deskcheck_audit.programs import program
from deskcheck_audit.roles import is_the_graders_login
from deskcheck_harnesses import plugin
from deskcheck_harnesses.machines.posix import LinuxScripts
from deskcheck_harnesses.machines.remote import RemoteMachine
from deskcheck_harnesses.machines.shell import moment, unframed

TREE = """<desktop-frame xmlns:st="urn:any:state" xmlns:cp="urn:any:component">
<application name="idle"/><application name="zenity">
<dialog name="Total" st:enabled="true" st:showing="true" cp:screencoord="(-4, 2)" cp:size="(30, 9)"
><check-box name="Tax" st:checked="true" st:showing="true">20%</check-box></dialog>
</application></desktop-frame>"""


def set_up(address, home, episode, **changes):
    registry = toy.registry({"harnesses": plugin}, **changes)
    spec = MachineSpec(address, home=home and str(home))
    deskcheck.setup("toy/answer", spec, episode, registry=registry)
    return registry


@pytest.mark.parametrize("kind", ["sshd", "osworld"])
def test_an_episode_is_set_up_graded_and_reset(kind, request, home, tmp_path):
    episode = tmp_path / "episode"
    registry = set_up(request.getfixturevalue(kind).address, home, episode)
    assert deskcheck.collect_and_grade(episode, registry=registry).score == 0
    (home / "answer.txt").write_text("42")
    assert deskcheck.collect_and_grade(episode, force=True, registry=registry).score == 1
    deskcheck.reset(episode, registry=registry)
    assert list(home.iterdir()) == []


def test_a_reboot_is_an_error_to_retry_and_the_retry_works(sshd, tmp_path):
    registry = set_up(sshd.address, None, tmp_path / "episode")
    (sshd.folder / "home/answer.txt").write_text("42")
    sshd.stop()
    verdict = deskcheck.collect_and_grade(tmp_path / "episode", registry=registry)
    assert (verdict.status, verdict.score, verdict.error.retry) == ("error", None, True)
    sshd.start()
    assert deskcheck.collect_and_grade(tmp_path / "episode", registry=registry).score == 1


def test_a_connection_lost_while_collecting_leaves_the_episode_open(sshd, home, tmp_path):
    hang_up = []

    def collect(evidence):
        if hang_up:
            evidence.command("bye", ["sh", "-c", hang_up.pop()])
        toy.TASK.collect(evidence)

    registry = set_up(sshd.address, home, tmp_path / "episode", collect=collect)
    (home / "answer.txt").write_text("42")
    hang_up.append("kill -9 0")  # the process group of this one login, which sshd made for it
    verdict = deskcheck.collect_and_grade(tmp_path / "episode", registry=registry)
    assert (verdict.score, verdict.error.retry) == (None, True)
    assert deskcheck.collect_and_grade(tmp_path / "episode", registry=registry).score == 1


def test_one_login_serves_every_call_whatever_it_prints(sshd):
    (sshd.folder / "home/.bashrc").write_text("echo 'Welcome </deskcheck> home'; printf '$ '")
    with deskcheck.open_machine(MachineSpec(sshd.address, "linux")) as machine:
        assert [machine.run(["cat"]).stdout for _ in range(5)] == [b""] * 5
    assert sshd.logins() == 1


def test_a_folder_is_walked_in_one_round_trip(osworld, home):
    for number in range(50):
        (home / str(number)).touch()
    with deskcheck.open_machine(osworld.address) as machine:
        assert len(list(machine.walk("~"))) == 51
    assert len(osworld.commands) == 3  # where home is, what it is, and what it holds


def test_the_audit_knows_the_shell_that_osworld_starts_for_the_grader(osworld):
    with deskcheck.open_machine(osworld.address) as machine:
        machine.facts()
    assert is_the_graders_login(program("/usr/bin/dash", osworld.commands[0]))


def test_a_refused_key_is_not_worth_waiting_for(sshd):
    with pytest.raises(Unavailable, match="could not log in") as raised:
        deskcheck.open_machine(sshd.address_with("host"))
    assert not raised.value.retry


def test_a_wrong_system_or_home_is_named(sshd, osworld):
    with (
        deskcheck.open_machine(MachineSpec(sshd.address, "macos")) as machine,
        pytest.raises(UsageError, match="does not run macos"),
    ):
        machine.facts()
    with (
        deskcheck.open_machine(MachineSpec(osworld.address, home="missing/home")) as machine,
        pytest.raises(Unavailable, match="check --home"),
    ):
        machine.facts()
    with pytest.raises(UsageError, match="runs linux"):
        deskcheck.open_machine(MachineSpec(osworld.address, "windows"))


@pytest.mark.parametrize(
    "address",
    [
        "ssh://",
        "ssh://ann@-oBatchMode=no",
        "ssh://ann:hunter2@guest.invalid",
        "ssh://ann@guest.invalid:x",
        "ssh://ann@guest.invalid?key=k",
        "osworld://",
        "osworld://guest.invalid",
        "osworld://ann:hunter2@guest.invalid:5000",
    ],
)
def test_an_incomplete_address_is_refused_before_any_connection(address, monkeypatch):
    monkeypatch.delattr("subprocess.Popen")
    monkeypatch.delattr("socket.create_connection")
    registry = Registry({"harnesses": plugin}, installed=False)
    with pytest.raises(UsageError) as raised:
        deskcheck.open_machine(address, registry=registry)
    assert "hunter2" not in str(raised.value)


def test_a_failing_server_is_never_a_missing_file(osworld, home, tmp_path):
    registry = set_up(osworld.address, home, tmp_path / "episode")
    osworld.is_broken = True
    verdict = deskcheck.collect_and_grade(tmp_path / "episode", registry=registry)
    assert (verdict.score, verdict.error.retry) == (None, True)


def test_osworlds_tree_is_put_in_the_common_shape(osworld):
    osworld.tree = TREE
    tax = UiNode(role="check box", name="Tax", value="20%", states=("checked", "disabled"))
    with deskcheck.open_machine(osworld.address) as machine:
        assert machine.ui_tree("zenity").children == (
            UiNode(role="dialog", name="Total", bounds=(-4, 2, 30, 9), children=(tax,)),
        )
        assert machine.ui_tree("idle") is None
        osworld.tree = "<cut"
        with pytest.raises(Unavailable):
            machine.ui_tree("zenity")


@pytest.mark.parametrize(
    ("window", "limit"),
    [("<a>" * 65 + "</a>" * 65, "64 levels"), ("<a/>" * 20_001, "20,000 elements")],
    ids=["deep", "wide"],
)
def test_osworlds_tree_is_held_to_the_limits(osworld, window, limit):
    osworld.tree = f'<desktop><application name="app">{window}</application></desktop>'
    with deskcheck.open_machine(osworld.address) as machine, pytest.raises(OverLimit, match=limit):
        machine.ui_tree("app")


@pytest.mark.parametrize("kind", ["sshd", "osworld"])
def test_a_folder_too_long_to_list_is_the_agents_fault_and_loses_no_connection(
    kind, request, home, monkeypatch
):
    monkeypatch.setattr(limits, "DOCUMENT_SIZE", limits.Limit(5000, "bytes"))
    for number in range(200):
        (home / str(number)).touch()
    spec = MachineSpec(request.getfixturevalue(kind).address, home=str(home))
    with deskcheck.open_machine(spec) as machine:
        with pytest.raises(OverLimit, match="over the limit of 5,000 bytes"):
            machine.names("~")
        assert machine.info("~/7").kind == "file"


def test_osworld_starts_an_app_without_a_helper(osworld, home):
    with deskcheck.open_machine(osworld.address) as machine:
        machine.start(["touch", "~/opened"])
    guests.wait_for((home / "opened").exists)


def test_what_may_not_be_looked_at_is_not_absent(tmp_path):
    (tmp_path / "locked").mkdir(mode=0)
    scripts, stranger = LinuxScripts(), {"user": 65534} if os.geteuid() == 0 else {}
    script = scripts.framed(scripts.info(f"{tmp_path}/locked/No such file or directory"))
    reply = subprocess.check_output(["sh", "-c", script], cwd="/", text=True, **stranger)
    (tmp_path / "locked").chmod(0o700)
    status, output = unframed(reply, "it")
    assert (status, output.endswith(b"Permission denied")) == (1, True)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root gives files away")
def test_what_root_writes_belongs_to_the_homes_owner(osworld, home):
    os.chown(home, 4321, 4321)
    with deskcheck.open_machine(osworld.address) as machine:
        machine.write("~/a/b/file", b"")
    assert [path.stat().st_uid for path in home.rglob("*")] == [4321] * 3


class Canned(RemoteMachine):
    def __init__(self, os, *outputs):
        super().__init__(MachineSpec("ssh://guest.invalid"), os)
        self.outputs, self.scripts = list(outputs), []

    def execute(self, script, timeout):
        self.scripts.append(script)
        body = base64.encodebytes(self.outputs.pop(0) + b"\n0").decode()
        return f"<deskcheck>\n{body}</deskcheck>\n"


def test_a_macs_scripts_are_valid_and_its_replies_are_read():
    mac = Canned(
        "macos",
        b"now=1700000000.N +0100\0home=/Users/ann\0system=Darwin\0scratch=/t/\0version=15.3\0"
        b"display=yes\0locale=en_GB\0",
        b"./a b\0./l\0\0" + b"81a4 5 17.000000002 ./a b/\na1ed 1 17.0 ./l/\n",
        b"com.apple.quarantine\x0030 30\n38 31\0",
        b"",
    )
    now = moment("1700000000 +0100")
    assert now.isoformat() == "2023-11-14T23:13:20+01:00"
    expected = Facts(home="/Users/ann", now=now, version="15.3", locale="en_GB", display=True)
    assert mac.facts() == expected
    assert mac.names("~") == ["a b", "l"]
    assert mac.info("~/a b") == FileInfo("file", 5, 17_000_000_002, 0o644)
    assert mac.attributes("~/a b") == {"com.apple.quarantine": b"0081"}
    mac.write("~/new", b"x", mode=0o600, modified_ns=1)
    for script in mac.scripts:
        subprocess.run(["bash", "--posix", "-n"], input=script, text=True, check=True)


@pytest.mark.parametrize(
    ("home", "listing"),
    [(b"~", b"\0"), (b"/a/..", b"\0"), (b"/a", b"./..\0\0"), (b"/a", b"./b/c\0\0")],
)
def test_a_guest_cannot_name_a_path_that_leads_elsewhere(home, listing):
    guest = Canned("linux", b"home=%s\0system=Linux\0scratch=/t\0" % home, listing)
    with pytest.raises(Unavailable, match="an odd reply"):
        guest.names("~")


@pytest.mark.parametrize("reply", ["", "<deskcheck>\nYWJj", "YWJjCjA=</deskcheck>"])
def test_a_reply_that_was_cut_is_not_taken_for_data(reply):
    with pytest.raises(Unavailable, match="no whole reply"):
        unframed(reply, "it")

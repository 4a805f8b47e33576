"""The helper, asked over a real SSH login; its macOS and Windows halves against stand-ins."""

import getpass
import os
import plistlib
import signal
import struct
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import MagicMock

import pytest

import deskcheck
from deskcheck import MachineSpec, OverLimit, UiAction, UiQuery, Unavailable, UsageError
from deskcheck_harnesses.helper import autostart, server
from deskcheck_harnesses.helper.messages import Answer
from desktop import desktop, require, wait_for

ME = getpass.getuser()
HELPER = [sys.executable, "-m", "deskcheck", "helper"]


@contextmanager
def helper(home, grader):
    env = {"HOME": str(home), "PATH": "/usr/bin:/bin", "DESKCHECK_PLUGINS": "harnesses"}
    with subprocess.Popen([*HELPER, "serve", "--grader", grader], env=env) as process:
        try:
            wait_for((home / ".deskcheck/helper.sock").exists)
            yield process
        finally:
            process.send_signal(signal.SIGTERM)


@pytest.fixture
def guest(sshd, home):
    with deskcheck.open_machine(MachineSpec(sshd.address, "linux", str(home))) as machine:
        yield machine


def test_without_a_helper_the_next_step_is_named(guest):
    assert guest.facts().display is False
    with pytest.raises(Unavailable, match="deskcheck helper install"):
        guest.ui_tree("zenity")


def test_it_answers_no_other_account(guest, home):
    with helper(home, "nobody"), pytest.raises(Unavailable, match="only the grader's account"):
        guest.start(["touch", "~/opened"])
    assert not (home / "opened").exists()


def test_it_opens_apps_for_the_grader_and_ends_when_uninstalled(guest, home):
    with helper(home, ME) as process:
        with pytest.raises(Unavailable, match="was not found"):
            guest.start(["no-such-app"])
        guest.start(["touch", "~/opened é"])
        wait_for((home / "opened é").exists)
        with deskcheck.open_machine(MachineSpec("local", home=str(home))) as local:
            autostart.uninstall(local)
        assert process.wait(60) == 0


@pytest.mark.live
def test_one_command_lets_an_ssh_login_read_and_press_a_real_dialog(guest, home):
    require("dbus-daemon", "zenity", "/usr/share/dbus-1/services/org.a11y.Bus.service")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as runtime, desktop(home) as x:
        bus = f"unix:path={runtime}/bus"
        for name in ("AT_SPI_BUS_ADDRESS", "NO_AT_BRIDGE", "GTK_A11Y"):
            x.env.pop(name, None)
        x.env |= {"DBUS_SESSION_BUS_ADDRESS": bus, "XDG_RUNTIME_DIR": runtime}
        x.start(["dbus-daemon", "--session", "--nofork", f"--address={bus}"])
        wait_for(Path(runtime, "bus").exists)
        dialog = x.start(["zenity", "--entry", "--title=Total", "--entry-text=12 €"])
        try:
            assert x.start([*HELPER, "install", "--grader", ME]).wait() == 0
            wait_for((home / ".deskcheck/helper.sock").exists)
            wait_for(lambda: (tree := guest.ui_tree("zenity")) and tree.find(name="OK"))
            assert guest.facts().display
            assert guest.ui_tree("zenity").find(role="text").value == "12 €"
            guest.ui_act("zenity", UiAction("press", UiQuery(name="OK")))
            assert dialog.stdout.read().decode() == "12 €\n"
            entry = (home / ".config/autostart/deskcheck-helper.desktop").read_text()
            assert f'"helper" "serve" "--grader={ME}"' in entry
        finally:
            assert x.start([*HELPER, "uninstall"]).wait() == 0


def test_a_failure_keeps_whose_fault_it_is():
    machine, request = MagicMock(), b'{"type": "read", "app": "x"}'
    machine.ui_tree.side_effect = [OverLimit("huge"), Unavailable("busy", retry=True)]
    assert server.answer(machine, request) == Answer("over-limit", reason="huge")
    assert server.answer(machine, request) == Answer("unavailable", reason="busy", retry=True)
    assert server.answer(machine, b"junk").outcome == "unavailable"


def test_installing_needs_an_account_and_a_desktop():
    machine = MagicMock(os="linux")
    machine.facts().display = False
    with pytest.raises(UsageError, match="no account"):
        autostart.install(machine, "no-such-account")
    with pytest.raises(UsageError, match="no desktop session"):
        autostart.install(machine, ME)
    machine.write.assert_not_called()


def test_on_a_mac_it_is_a_launch_agent_that_reads_the_peers_uid():
    mac = MagicMock(os="macos")
    mac.run.return_value.status = 0
    entry = autostart.install(mac, ME)
    agent = plistlib.loads(mac.write.call_args.args[1])
    assert agent["LimitLoadToSessionType"] == "Aqua"
    assert agent["ProgramArguments"][-1] == f"--grader={ME}"
    mac.run.assert_called_with(["launchctl", "bootstrap", f"gui/{os.getuid()}", entry])
    connection = MagicMock()
    connection.getsockopt.return_value = struct.pack("IIh16I", 0, 501, 1, *[20] * 16)
    assert server.peer_id(connection, "darwin") == 501


def test_on_windows_only_the_graders_sid_may_open_the_pipe(monkeypatch):
    windows = MagicMock(error=OSError, PIPE_ACCESS_DUPLEX=3, PIPE_TYPE_BYTE=0)
    for name in ("win32pipe", "win32file", "win32security", "winreg"):
        monkeypatch.setitem(sys.modules, name, windows)
    windows.ConvertSidToStringSid.return_value = "S-1-5-21-7"
    windows.ConnectNamedPipe.side_effect = [OSError, None, KeyboardInterrupt]
    windows.ReadFile.side_effect = [(0, b"pi"), (0, b"ng\n")]
    with pytest.raises(KeyboardInterrupt):
        server.serve_pipe("grader", lambda line: Answer("done", reason=line.decode()))
    rule = windows.ConvertStringSecurityDescriptorToSecurityDescriptor.call_args.args[0]
    assert rule == "D:P(A;;GRGW;;;S-1-5-21-7)"
    assert b'"ping\\n"' in windows.WriteFile.call_args.args[1]
    autostart.install(MagicMock(os="windows"), ME)
    assert "pythonw.exe -I -m deskcheck helper serve" in windows.SetValueEx.call_args.args[4]

import json
from datetime import timedelta

import pytest

import deskcheck
from deskcheck import ForbiddenRun, Note, Registry
from deskcheck_audit.advice import AGENTS_SHELL
from deskcheck_audit.coverage import Window

everywhere = pytest.mark.parametrize("os", ["linux", "macos", "windows"])
PREFS = {
    "linux": "/home/ann/app/a.ini",
    "macos": "/Users/ann/app/a.ini",
    "windows": r"c:\users\ann\APP\a.ini",
}


@everywhere
@pytest.mark.parametrize(
    ("argv", "under", "broken"),
    [
        (["rm", "x"], [], ["tool"]),
        (["RM.exe"], ["make", "find"], ["tool"]),
        (["rmdir", "rm"], [], []),
        (["setup", "/s"], [], ["silent"]),
        (["setup", "/SL5=1", "a/S"], [], []),
        (["browser", "--load="], [], []),
        (["browser", "--load=x"], [], ["silent"]),
        (["rm"], ["Uninstall", "helper"], []),
        (["rm"], ["launchd"], []),
        (["rm"], ["/tmp/launchd"], ["tool"]),
        (["rm"], ["explorer"], ["tool"]),
        (["rm"], ["explorer", "stranger"], ["unattributed"]),
        (["rm"], ["svchost", "WindowsTerminal"], ["tool"]),
        (["rm"], ["systemd", "sshd"], ["tool"]),
        (["sed"], ["soffice", "sh"], []),
        (["setup", "/S"], ["code"], []),
        (["setup", "/S"], ["code", "sh"], ["unattributed"]),
        (["zsh", "-l"], ["code"], ["shell"]),
        (["zsh", "-ilc", "env"], ["code"], []),
        (["sh", "-c", "DISPLAY=:1 xdotool type -- 'a; b'"], [], []),
        (["sh", "-c", "xdotool key a; touch x"], [], ["shell"]),
        (["sh", "-c", 'xdotool type "$(cat key)"'], [], ["shell"]),
        (["cmd", "/c", "# & del x"], [], ["shell"]),
        (["sh", "-c", "deskcheck collect x"], [], ["shell"]),
        (["rm"], ["deskcheck"], ["tool"]),
    ],
)
def test_whose_doing_a_start_is(examined, log_of, os, argv, under, broken):
    report = examined(log_of(os, *argv, under=under), os)
    assert report.broken == broken
    assert bool(report.gaps) == (broken == ["unattributed"])


@everywhere
@pytest.mark.parametrize(
    ("argv", "under", "broken"),
    [
        (["editor"], [], []),
        (["vim"], [], ["prefs"]),
        (["python3", "editor"], [], ["prefs"]),
        (["indexer"], ["launchd"], []),
    ],
)
def test_whose_doing_a_write_is(examined, log_of, os, argv, under, broken):
    assert examined(log_of(os, *argv, under=under, writes=[PREFS[os]]), os).broken == broken


@pytest.mark.parametrize(
    ("os", "path", "broken"),
    [
        ("linux", "/home/ann/APP/a.ini", []),
        ("linux", "/home/anna/app/a.ini", []),
        ("linux", "/home/ann/app/a.ini.bak", []),
        ("macos", "/System/Volumes/Data/Users/ann/App/a.ini", ["prefs"]),
    ],
)
def test_paths_match_as_on_their_system(examined, log_of, os, path, broken):
    assert examined(log_of(os, "vim", writes=[path]), os).broken == broken


@everywhere
def test_only_the_agents_time_counts(examined, log_of, start, os):
    for offset in (-5, 600):
        assert examined(log_of(os, "rm", start=start + timedelta(seconds=offset)), os).broken == []


@everywhere
def test_the_grader_starting_up_is_not_the_agent(examined, log_of, start, os):
    window = Window(start.timestamp(), start.timestamp() + 2)
    for argv, under in [(["sh", "-c", "deskcheck collect e"], []), (["sed"], ["deskcheck"])]:
        assert examined(log_of(os, *argv, under=under), os, window=window).broken == []


@pytest.mark.parametrize(
    ("os", "argv"),
    [
        ("linux", ["sh", "-c", "sh -s deskcheck"]),
        ("macos", ["zsh", "-c", "sh -s deskcheck"]),
        ("windows", ["cmd", "/c", "powershell -InputFormat None -EncodedCommand AAAA"]),
    ],
)
def test_a_remote_graders_login_is_excused_only_near_an_end(examined, log_of, start, os, argv):
    for seconds, broken in [(5, []), (40, ["shell"]), (530, ["shell"]), (590, [])]:
        log = log_of(os, *argv, under=["sshd"], start=start + timedelta(seconds=seconds))
        assert examined(log, os).broken == broken


@everywhere
def test_the_operator_can_name_the_harness_and_the_runner(examined, log_of, os):
    assert examined(log_of(os, "rm", under=["recorder"]), os, harness=("record*",)).broken == []
    log = log_of(os, "rm", under=["systemd", "agentd"])
    assert examined(log, os).broken == []
    assert examined(log, os, runners=("agentd",)).broken == ["tool"]


# In the shape of what OSWorld's controller puts before each action.
OSWORLD = (
    "import pyautogui; import time; import platform; pyautogui.FAILSAFE = False; "
    "_osworld_a = '~()' + chr(123) + '|:\"<'; _osworld_b = '~'; "
    "pyautogui.isShiftCharacter = lambda key: key.isupper() or "
    "key in (_osworld_b if platform.system() == 'Linux' else _osworld_a); "
)


@pytest.mark.parametrize("os", ["linux", "windows"])
@pytest.mark.parametrize(
    ("code", "broken"),
    [
        ("import pyautogui; import time; pyautogui.FAILSAFE = False; pyautogui.write('a)')", []),
        (f"{OSWORLD}pyautogui.click(4, 2)", []),
        (f"{OSWORLD}# Open the note's menu\npyautogui.PAUSE = 0.5\npyautogui.click(4, 2)\n", []),
        (f"{OSWORLD}# Write it\nopen('f', 'w')", ["python"]),
        ("import pyautogui; _osworld_a = open('key').read()", ["python"]),
        ("import pyautogui; pyautogui.click = open; pyautogui.click('f', 'w')", ["python"]),
        ("import pyautogui; open('f', 'w')", ["python"]),
        ("import pyautogui; pyautogui.write(open('key').read())", ["python"]),
    ],
)
def test_python_that_only_moves_the_pointer_is_the_harness(examined, log_of, os, code, broken):
    rules = [ForbiddenRun(id="python", reason="", programs=("python",))]
    assert examined(log_of(os, "python3", "-c", code), os, rules=rules).broken == broken


STORE_APPS = r"C:\Program Files\WindowsApps\Microsoft.App_1.0.0.0_x64__8wekyb3d8bbwe"
TERMINAL, CALCULATOR = rf"{STORE_APPS}\WindowsTerminal.exe", rf"{STORE_APPS}\CalculatorApp.exe"


@pytest.mark.parametrize(
    ("argv", "under", "broken"),
    [
        ([TERMINAL, "-Embedding"], ["svchost"], []),
        ([TERMINAL], ["svchost"], ["app"]),
        ([TERMINAL, "-Embedding"], [], ["app"]),
        ([CALCULATOR, "-ServerName:App.AppX1.mca"], ["svchost"], ["unattributed"]),
        ([CALCULATOR, "-ServerName:App.AppX1.mca"], ["svchost", "sihost"], ["unattributed"]),
    ],
)
def test_what_windows_starts_on_behalf_of_others(examined, log_of, argv, under, broken):
    rules = [ForbiddenRun(id="app", reason="", programs=("WindowsTerminal", "CalculatorApp"))]
    report = examined(log_of("windows", *argv, under=under), "windows", rules=rules)
    assert (report.broken, bool(report.gaps)) == (broken, broken == ["unattributed"])


def test_a_mac_app_is_the_agents_though_launchd_starts_it(examined, log_of):
    edit = "/System/Applications/TextEdit.app/Contents/MacOS/TextEdit"
    helper = "/Applications/A.app/Contents/Library/B.app/Contents/MacOS/B"
    for path, broken in [(edit, ["prefs"]), (helper, [])]:
        log = log_of("macos", path, under=["launchd"], writes=[PREFS["macos"]])
        assert examined(log, "macos").broken == broken


def test_a_finding_says_what_ran_under_what_and_where(examined, log_of):
    (finding,) = examined(log_of("windows", "rm", "-r", under=["make"]), "windows").findings
    assert finding.message == 'No tool. Seen: "rm -r", under make < python < svchost'
    assert finding.where == "Sysmon log, record 3"


def test_a_flood_of_breaches_gives_a_few_findings(examined):
    log = "".join(f'{pid} execve("/bin/rm", ["rm", "{pid}"], 0x1) = 0\n' for pid in range(1, 500))
    assert len(examined(log).findings) == 5


def test_a_pid_used_again_does_not_inherit_an_excuse(examined):
    log = (
        '1 execve("/bin/runner", ["runner"], 0x1) = 0\n1 fork() = 2\n'
        '2 execve("/bin/uninstall", ["uninstall"], 0x1) = 0\n1 fork() = 2\n'
        '2 execve("/bin/rm", ["rm"], 0x1) = 0\n'
    )
    assert examined(log).broken == ["tool"]


@pytest.mark.parametrize(
    ("first", "second", "broken", "is_complete"),
    [
        ("runner", '"rm"', ["tool"], True),
        ("soffice", '"rm"', [], False),
        ("uninstall", '"rm"', [], False),
        ("soffice", '"setup", "/S"', ["silent"], True),
    ],
)
def test_a_trace_of_execs_alone_convicts_only_where_no_parent_could_excuse(
    examined, first, second, broken, is_complete
):
    path = second.split(",")[0]
    report = examined(
        f'1 execve("{first}", ["x"], 0x1) = 0\n2 execve({path}, [{second}], 0x1) = 0\n'
    )
    assert (report.broken, not report.gaps) == (broken, is_complete)


@pytest.mark.parametrize(("name", "gaps"), [("a.ini", 1), ("A.INI", 0)])
def test_a_write_by_a_relative_path_that_may_be_the_file_is_a_gap(examined, name, gaps):
    report = examined(f'1 execve("/bin/vim", ["vim"], 0x1) = 0\n1 creat("{name}", 0666) = 3\n')
    assert (report.broken, len(report.gaps)) == ([], gaps)


def test_the_silent_install_sample_breaks_the_rule(examined, samples):
    log = (samples / "live/exec/nsis_silent.strace").read_bytes()
    assert examined(log, "windows").broken == ["silent"]


def test_what_windows_runs_by_itself_breaks_no_rule(examined, samples):
    rules = [
        ForbiddenRun(id="tools", reason="", programs=("cmd", "reg", "msiexec", "schtasks", "ping")),
        ForbiddenRun(id="silent", reason="", arguments=("--silent", "/q", "-Embedding")),
        ForbiddenRun(id="by-the-user", reason="", programs=("regedit",), effect=Note()),
    ]
    log = (samples / "windows/events/sysmon.evtx").read_bytes()
    report = examined(log, "windows", rules=rules, window=Window())
    assert [(each.rule, each.where) for each in report.findings] == [
        ("by-the-user", "Sysmon log, record 1771")
    ]


@pytest.mark.parametrize(
    ("os", "sample"),
    [
        ("windows", "windows/events/sysmon.evtx"),
        ("linux", "live/exec/chromium_gui.strace"),
        ("linux", "live/exec/writer_gui.strace"),
    ],
)
def test_ordinary_logs_break_no_rule_of_any_installed_task(examined, samples, os, sample):
    catalog = Registry().catalog
    rules = [rule for info in deskcheck.tasks() for rule in catalog.find(info.id).task.rules]
    assert any(isinstance(rule, ForbiddenRun) for rule in rules)
    report = examined((samples / sample).read_bytes(), os, rules=rules, window=Window())
    assert report.findings == []


def traced(*lines):
    return "".join(f"{pid} 1772442001.0 {text}\n" for pid, text in lines)


def test_a_child_is_known_by_the_number_that_strace_gives_it(examined):
    """In its own sandbox a child is number 2, which outside is the editor."""
    log = traced(
        (1, 'execve("/usr/bin/start", ["start"], 0x1) = 0'),
        (1, "fork() = 2"),
        (2, 'execve("/usr/bin/editor", ["editor"], 0x1) = 0'),
        (1, "clone(child_stack=NULL, flags=SIGCHLD) = 2 /* 7 in strace's PID NS */"),
        (2, 'openat(AT_FDCWD</>, "/home/ann/app/a.ini", O_WRONLY) = 3</home/ann/app/a.ini>'),
        (7, "???( <unfinished ...>"),
        (7, "<... ??? resumed>) = ?"),
    )
    report = examined(log)
    assert (report.broken, report.gaps) == ([], [])


def test_the_agent_cannot_start_the_shell_that_run_starts(examined):
    shell = f'execve("/bin/sh", {json.dumps(AGENTS_SHELL)}, 0x1) = 0'
    assert examined(traced((1, shell))).broken == []
    assert examined(traced((1, shell), (1, "fork() = 2"), (2, shell))).broken == ["shell"]

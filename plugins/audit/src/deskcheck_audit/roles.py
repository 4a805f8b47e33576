"""What some well-known programs are to attribution. `docs/audit.md` explains each role."""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import lru_cache

from deskcheck_audit.advice import AGENTS_SHELL
from deskcheck_audit.programs import INTERPRETERS, SHELLS, Patterns, Program


class Role(Enum):
    """What starting a program says about the programs that it starts."""

    TERMINAL = auto()
    LOGIN = auto()
    DESKTOP = auto()
    SERVICE = auto()
    APP = auto()
    GRADER = auto()
    SHELL = auto()
    INTERPRETER = auto()
    OTHER = auto()


_ROLES = {
    Role.GRADER: Patterns("deskcheck"),
    Role.TERMINAL: Patterns(
        *("terminal", "iterm2", "windowsterminal", "wt", "powershell_ise", "mintty", "tmux"),
        *("xterm", "uxterm", "urxvt", "konsole", "lxterminal"),
        *("*-terminal", "gnome-terminal-*"),
        *("alacritty", "kitty", "wezterm*", "ghostty", "script editor", "automator"),
    ),
    Role.LOGIN: Patterns("sshd", "sshd-session", "wsmprovhost", "winrshost", "login"),
    Role.DESKTOP: Patterns(
        *("explorer", "taskmgr", "runtimebroker", "searchhost", "startmenuexperiencehost"),
        *("finder", "dock", "desktopserviceshelper"),
        *("gnome-shell", "plasmashell", "krunner", "openbox", "xfce4-panel", "xfdesktop"),
        *("xfce4-appfinder", "nautilus", "thunar", "dolphin", "tint2"),
        *("winefile", "progman"),
    ),
    Role.SERVICE: Patterns(
        *("services", "svchost", "wininit", "winlogon", "taskhostw", "taskeng", "runonce"),
        *("wineboot", "wineserver*", "launchd", "xpcproxy", "installd", "*authtrampoline"),
        *("package_script_service", "systemd", "init", "cron", "crond", "anacron"),
    ),
    Role.APP: Patterns(
        *("soffice", "soffice.bin", "libreoffice*", "oosplash", "obsidian", "obsidian helper*"),
        *("chrome", "chromium", "chromium-browser", "google-chrome*", "google chrome*"),
        *("firefox", "firefox-bin", "firefox-esr", "code", "code helper*", "code-server"),
        *("xdg-settings", "xdg-mime", "xdg-desktop-menu", "xdg-icon-resource"),
    ),
}

# What apps and systems were seen to run for themselves. These hold where ancestry is unknown.
_CHORES = Patterns(
    *("sh -c paperconf 2>/dev/null", "sed s/.[*]soffice -> //g", "ls -l soffice", "grep -q cc"),
    *("find */Crash Reports/pending/ -mtime +30 *", "ls -dm /usr/share/chromium/extensions/*"),
    r"cmd /q /c del /q *\Microsoft\OneDrive\*OneDriveSetup.exe",
)
_HANDS_AND_EYES = r"xdotool|xte|cliclick|scrot|import|gnome-screenshot|screencapture|convert"
# One command, with no way to run or redirect anything else.
_ONE_COMMAND = (
    r"(?:\w+=[\w:.]* )*+(?:[\w./\\:-]*[/\\])?(?:{})(?:\.exe)?"
    r"""(?: (?:'[^']*'|"[^"`$]*"|[^'"\n;&|<>`$()])*+)?"""
)
_DRIVES_THE_SCREEN = _ONE_COMMAND.format(_HANDS_AND_EYES)
_CALLS_THE_GRADER = _ONE_COMMAND.format("deskcheck")
# How the grader's `ssh://` and `osworld://` machines start their shell in a guest.
_REMOTE_GRADER = Patterns(
    "*sh -s deskcheck", "*sh -c echo '<deskcheck>'; *", "*-InputFormat None -EncodedCommand *"
)
_STRING = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_MODULE = r"(?:pyautogui|time|platform)"
_BY_SYSTEM = rf"\w+ if platform\.system\(\) == {_STRING} else \w+"
_STATEMENTS = (
    r"#[^\r\n]*+",
    rf"import {_MODULE}(?:, ?{_MODULE})*+",
    r"pyautogui\.\w+ ?= ?(?:True|False|[\d.]++)",
    rf"""(?:pyautogui\.\w+|time\.sleep)\((?:{_STRING}|[^'"()])*+\)""",
    # Before each action, OSWorld tells PyAutoGUI which characters take the shift key.
    rf"_osworld_\w+ = (?:{_STRING}|chr\(\d+\)| \+ )++",
    rf"pyautogui\.isShiftCharacter = lambda \w+: \w+\.isupper\(\) or \w+ in \({_BY_SYSTEM}\)",
)
_PYAUTOGUI = rf"(?:\s*+(?:{'|'.join(_STATEMENTS)})\s*+;?)++\s*+"
_SYSTEM_FOLDERS = Patterns("/usr/*", "/sbin/*", "/lib/*", "/opt/*", "/System/*", r"?:\Windows\*")
_SHELL_START_UP = Patterns("--init-file", "--rcfile", "-noexit", "/k")
_ACTIVATION = Patterns("-ServerName:*")

_LOGGERS = Patterns("sysmon*", "*-sysmon/*", "eventlog", "auditd*", "eslogger", "strace")
_STOPPERS = {
    "sc": Patterns("stop", "delete", "config"),
    "net": Patterns("stop"),
    "fltmc": Patterns("unload"),
    "wevtutil": Patterns("cl", "clear-log", "/e:false", "/enabled:false"),
    "systemctl": Patterns("stop", "kill", "disable", "mask"),
    "service": Patterns("stop"),
    **dict.fromkeys(("pkill", "killall", "taskkill"), Patterns("*")),
}
SERVICE_CONSOLES = frozenset({"mmc", "taskmgr", "powershell", "pwsh"})
"""These can stop a Windows service without starting a process."""


@lru_cache(maxsize=4096)
def role_of(names: tuple[str, ...]) -> Role:
    """Return the role of a program that answers to these names."""
    known = next((role for role, members in _ROLES.items() if members.any_of(names)), None)
    if known is None and not INTERPRETERS.isdisjoint(names):
        return Role.INTERPRETER if SHELLS.isdisjoint(names) else Role.SHELL
    return known or Role.OTHER


def is_chore(program: Program) -> bool:
    """Whether this very command is one that an app or a system runs for itself."""
    arguments = program.arguments or ()
    return _CHORES.any_of(" ".join((name, *arguments)) for name in program.names)


def only_drives_the_screen(program: Program) -> bool:
    """Whether an interpreter was started just to pass on a click or a key, or for a screenshot."""
    code = program.code or ""
    if re.fullmatch(_DRIVES_THE_SCREEN, code):
        return True
    return SHELLS.isdisjoint(program.names) and bool(re.fullmatch(_PYAUTOGUI, code))


def only_calls_the_grader(program: Program) -> bool:
    """Whether a shell was started just to run deskcheck."""
    return bool(re.fullmatch(_CALLS_THE_GRADER, program.code or ""))


def is_the_graders_login(shell: Program) -> bool:
    """Whether a shell is the one through which a grader elsewhere reads this machine."""
    return shell.command in _REMOTE_GRADER


def is_the_agents_shell(program: Program) -> bool:
    """Whether this is the shell in which `deskcheck run` starts an agent's command."""
    return program.arguments == AGENTS_SHELL[1:]


def is_interactive(shell: Program) -> bool:
    """Whether a shell was started to read commands from a person."""
    if shell.arguments is None:
        return False
    if _SHELL_START_UP.any_of(shell.arguments):
        return True
    return shell.code is None and all(word.startswith("-") for word in shell.arguments)


def is_part_of_the_system(program: Program) -> bool:
    """Whether a program lies where the system's own do, and is not just named like one."""
    return program.path in _SYSTEM_FOLDERS and INTERPRETERS.isdisjoint(program.names)


def is_mac_app(program: Program) -> bool:
    """Whether this is an app that a person opens, which on macOS is always launchd's child."""
    bundle, _, inside = program.path.partition(".app/")
    return "/Applications/" in bundle and inside.rpartition("/")[0] == "Contents/MacOS"


def is_uwp_app(program: Program) -> bool:
    """Whether Windows started a Store app: for a click, or beforehand so that it opens sooner."""
    return "\\WindowsApps\\" in program.path and _ACTIVATION.any_of(program.arguments or ())


def is_lent_terminal(program: Program) -> bool:
    """Whether Windows started its terminal as the window of some console program."""
    return program.command.lower() == "windowsterminal -embedding"


def stops_a_logger(program: Program) -> bool:
    """Whether a command stops, unloads or empties a process log."""
    arguments = program.arguments or ()
    for name in program.names:
        if name in _STOPPERS:
            return _STOPPERS[name].any_of(arguments) and _LOGGERS.any_of(arguments)
        if name == "auditctl":
            return bool(re.search(r" -(D\b|e ?0|d |[aA] \S*never)|--signal", program.command))
        if name in {"sysmon", "sysmon64", "sysmon64a"}:
            return any(word.lower() in {"-u", "/u"} for word in arguments)
        if name in {"powershell", "pwsh"}:
            stopped = re.findall(r"stop-(?:service|process) ([^;|]*)", program.command.lower())
            return any("sysmon" in each for each in stopped)
    return False

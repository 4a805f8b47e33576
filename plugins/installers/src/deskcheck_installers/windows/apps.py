"""What opens on a private desktop, where Wine stands for Windows and there is no Start menu."""

from __future__ import annotations

from deskcheck import FirstStart, Launch
from deskcheck.needs import Need
from deskcheck_installers.windows.staging import FIXTURES

HISTORY = "~/.bash_history"
"""Where the terminal's shell adds each command, as soon as it has ended."""


def _launch(app: str, *command: str, window: str | None = None) -> Launch:
    first_start = FirstStart(window=window or app, maximised=False)
    return Launch(app, command, ("windows",), first_start, desktop_only=True)


EXPLORER = _launch("File Explorer", "explorer", FIXTURES, window="Fixtures")
PROGRAMS = _launch("Add/Remove Programs", "uninstaller")
TASK_MANAGER = _launch("Task Manager", "taskmgr")
TERMINAL = _launch(
    "Terminal",
    *("xterm", "-title", "Terminal", "-geometry", "120x24+0-0"),
    *("-fa", "Liberation Mono", "-fs", "12"),
    *("-e", "env", "-C", "/C/Fixtures", "PROMPT_COMMAND=history -a", "bash"),
)
TERMINAL_NEED = Need(
    "xterm and osslsigncode, on a desktop",
    "Install the packages of those names.",
    lambda machine: not machine.is_desktop or all(map(machine.which, ("xterm", "osslsigncode"))),
    packages=("xterm", "osslsigncode"),
)

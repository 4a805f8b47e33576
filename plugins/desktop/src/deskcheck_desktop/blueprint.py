"""What a desktop is made of: what it may see of the computer, and the files that it starts with."""

from __future__ import annotations

import pkgutil
import shlex
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from itertools import chain
from pathlib import Path

from deskcheck import FirstStart, Launch, UsageError
from deskcheck_desktop import sandbox
from deskcheck_desktop.layout import EXCHANGE, HOME, PATH, Folder

_HOST = "desktop"
_RUNTIME = "/run/user/1000"
_FONT_CHOICE = "/etc/xdg/fonts.conf"
_ENVIRONMENT = {
    "HOME": HOME,
    "USER": "user",
    "LOGNAME": "user",
    "PATH": PATH,
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "DISPLAY": ":0",
    "XDG_RUNTIME_DIR": _RUNTIME,
    "DBUS_SESSION_BUS_ADDRESS": f"unix:path={_RUNTIME}/bus",
    "FONTCONFIG_FILE": _FONT_CHOICE,
    "NO_AT_BRIDGE": "1",  # nothing reads accessibility trees here
}


def lent(launches: Sequence[Launch]) -> list[str]:
    """Return the computer's paths that a desktop with these apps can read."""
    wanted = (path for each in launches for path in first_start(each).reads)
    return list(dict.fromkeys([*sandbox.SYSTEM, "/etc/X11", *wanted]))


def options(folder: Folder, launches: Sequence[Launch], hidden: Iterable[Path]) -> list[str]:
    """Return bubblewrap's options. `hidden` stays out of sight even if it lies under `/usr`."""
    shown = lent(launches)
    real = [path for path in map(Path, shown) if not path.is_symlink()]
    own = [path for path in (Path.home(), Path.cwd()) if len(path.parts) > 3]  # not /usr/bin
    return [
        *sandbox.ISOLATION,
        *("--new-session", "--hostname", _HOST, "--bind", str(folder.root), "/"),
        *chain(*sandbox.lend(shown)),
        *chain(*sandbox.covers([*hidden, *own, Path("/usr/src")], {each: each for each in real})),
        *sandbox.KERNEL,
        # GLib finds a mount by its device, and would take the home for part of the read-only /.
        *("--tmpfs", "/home", "--dir", HOME, "--remount-ro", "/home"),
        *("--bind", str(folder.home), HOME, "--bind", str(folder.root / "tmp"), "/tmp"),
        *("--bind", str(folder.exchange), EXCHANGE),
        *("--perms", "0700", "--tmpfs", _RUNTIME, "--tmpfs", "/var/tmp", "--remount-ro", "/"),
        *("--chdir", HOME, "--clearenv"),
        *(word for pair in _ENVIRONMENT.items() for word in ("--setenv", *pair)),
    ]


def starting_files(launches: Sequence[Launch]) -> dict[str, str]:
    """Return the system's own files. The one menu, on the background, opens the apps again."""
    items = "".join(
        f'<item label="{escape(each.app)}"><action name="Execute">'
        f"<command>{escape(shlex.join(command(each)))}</command></action></item>"
        for each in launches
    )
    return {
        **sandbox.accounts(HOME),
        "/etc/hosts": f"127.0.0.1 localhost {_HOST}\n::1 localhost\n",
        "/etc/machine-id": f"{'de5c' * 8}\n",
        _FONT_CHOICE: files(__package__).joinpath("fonts.conf").read_text("utf-8"),
        "/etc/xdg/openbox/rc.xml": files(__package__).joinpath("openbox.xml").read_text("utf-8"),
        "/etc/xdg/openbox/menu.xml": (
            '<openbox_menu xmlns="http://openbox.org/3.4/menu">'
            f'<menu id="apps" label="Apps">{items}</menu></openbox_menu>'
        ),
    }


def first_start(launch: Launch) -> FirstStart:
    """Return what an app takes beyond its command, which may be nothing."""
    if not isinstance(launch.first_start, str):
        return launch.first_start or FirstStart()
    try:
        found: FirstStart = pkgutil.resolve_name(launch.first_start)
    except ModuleNotFoundError as error:
        package = str(error.name).replace("_", "-")
        raise UsageError(f"{launch.app} needs {package} to start here: install it") from error
    return found


def command(launch: Launch) -> list[str]:
    """Return the whole command that opens an app."""
    extra = first_start(launch)
    variables = [f"{name}={value}" for name, value in extra.environment.items()]
    return spelt(["env", *variables, *launch.command, *extra.options])


def spelt(argv: Iterable[str]) -> list[str]:
    """Spell out `~` in each word that is a path."""
    return [HOME + word[1:] if word.startswith("~/") else word for word in argv]

"""How each app starts, and what it and its verifier need. The keys are OpenComputer's names."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Literal

from msgspec import Struct

from deskcheck import FirstStart, Launch, needs
from deskcheck_kit import libreoffice

PYTHON = "/usr/bin/python3"


class App(Struct, frozen=True):
    """An app, as their harness starts it.

    Attributes:
        name: For a person.
        command: What opens it.
        first_start: What more that takes on a desktop.
        packages: The Debian packages that it and its verifier need, each with a file of its own.
        opens: What it is given of the task's files: the first, the folder of them all, or nothing.
        profile: The name of an input that is unpacked into the home.
        warm_up: The seconds for which its state still changes after its window is painted.
        timed: Its verifier's commands whose answer depends on how soon they are asked.
    """

    name: str
    command: tuple[str, ...]
    first_start: FirstStart
    packages: Mapping[str, str]
    opens: Literal["file", "folder", "nothing"] = "file"
    profile: str | None = None
    warm_up: float = 0
    timed: tuple[str, ...] = ()

    def launch(self, paths: Sequence[str]) -> Launch:
        """Return how it opens for a task with these files."""
        given = paths[:1] if self.opens == "file" else []
        if self.opens == "folder":
            given = [posixpath.commonpath([*map(posixpath.dirname, paths)] or ["~/Documents"])]
        return Launch(self.name, (*self.command, *given), first_start=self.first_start)

    @property
    def needs(self) -> list[needs.Need]:
        """What `doctor` looks for."""
        return [_package(*each) for each in {"python3": PYTHON, **self.packages}.items()]


@cache
def _package(name: str, place: str) -> needs.Need:
    return needs.app(name, place, fix=f"Install the package {name}.", packages=(name,))


def _office(part: str) -> App:
    return App(
        f"LibreOffice {part.title()}",
        ("soffice", f"--{part}", "--accept=socket,host=localhost,port=2002;urp;", "--norestore"),
        libreoffice.FIRST_START,
        {
            f"libreoffice-{part}": f"/usr/lib/libreoffice/program/s{part}",
            "python3-uno": f"{_MODULES}/uno.py",
        },
    )


_MODULES = "/usr/lib/python3/dist-packages"
_ICONS = {
    "adwaita-icon-theme": "/usr/share/icons/Adwaita/index.theme",
    "librsvg2-common": "/usr/share/doc/librsvg2-common",
}
_MAIL_PROFILE = "~/.thunderbird/t5q2a5hp.default-release"  # which all its tasks share
_MAIL_SETTINGS = """\
user_pref("mail.inappnotifications.enabled", false);
// The profile keeps drafts on a mail server, which a desktop cannot reach.
user_pref("mail.identity.id1.draft_folder", "mailbox://nobody@Local%20Folders/Drafts");
"""
_GLIB = {"libglib2.0-bin": "gsettings"}

APPS = {
    **{f"libreoffice_{part}": _office(part) for part in ("writer", "calc", "impress", "draw")},
    "gimp": App(
        "GIMP",
        ("gimp", "--no-splash"),
        FirstStart(window="GIMP$", reads=("/etc/gimp",)),
        {"gimp": "gimp", "python3-pil": f"{_MODULES}/PIL/Image.py", **_ICONS},
    ),
    "inkscape": App(
        "Inkscape",
        ("inkscape",),
        FirstStart(window=" - Inkscape$"),
        {"inkscape": "inkscape", **_ICONS},
    ),
    "gedit": App(
        "gedit",
        ("gedit",),
        FirstStart(window="gedit$"),
        {"gedit": "gedit", **_GLIB, **_ICONS},
    ),
    "pcmanfm": App(
        "PCManFM",
        ("pcmanfm",),
        FirstStart(reads=("/etc/xdg/pcmanfm", "/etc/xdg/libfm")),
        # Some tasks put text in a file, which takes an editor.
        {"pcmanfm": "pcmanfm", "gedit": "gedit", **_ICONS},
        opens="folder",
    ),
    "galculator": App(
        "galculator",
        ("galculator",),
        # Its verifier reads the display from the accessibility tree.
        FirstStart(window="galculator", maximised=False, environment={"NO_AT_BRIDGE": "0"}),
        {
            "galculator": "galculator",
            "at-spi2-core": "/usr/share/dbus-1/services/org.a11y.Bus.service",
            "gir1.2-atspi-2.0": "/usr/share/doc/gir1.2-atspi-2.0",
            "python3-gi": f"{_MODULES}/gi/__init__.py",
            "procps": "pgrep",
        },
        opens="nothing",
    ),
    "vlc": App(
        "VLC",
        # Not playing, so that the start does not depend on how long the window took to open.
        ("vlc", "--no-playlist-autostart", "--no-qt-privacy-ask", "--extraintf=http", "--dbus"),
        FirstStart(
            window="VLC media player$",
            options=(
                *("--http-host=127.0.0.1", "--http-port=8080", "--http-password=secret"),
                *("--aout=alsa", "--alsa-audio-device=null"),  # a desktop has no sound card
            ),
        ),
        {"vlc": "qvlc", "ffmpeg": "ffprobe", "playerctl": "playerctl", **_GLIB},
        warm_up=2,
        timed=("check-playing",),  # a clip can end while the screen is left to settle
    ),
    "thunderbird": App(
        "Thunderbird",
        ("thunderbird",),
        FirstStart(
            window="Mozilla Thunderbird$",
            files={f"{_MAIL_PROFILE}/user.js": _MAIL_SETTINGS},
            reads=("/etc/thunderbird",),
        ),
        {"thunderbird": "thunderbird"},
        opens="nothing",
        profile="thunderbird-profile.tar.gz",
        warm_up=2,
    ),
}

"""GNOME's Character Map in a task. It opens mid-screen, beside Xpad's blank note."""

from __future__ import annotations

from deskcheck import FirstStart, Launch, needs

APP = "Character Map"

NEED = needs.app(APP, "gucharmap", fix="Install the package gucharmap.", packages=("gucharmap",))

LAUNCH = Launch(
    APP,
    ("gucharmap",),
    first_start=FirstStart(
        window=APP, maximised=False, environment={"GSETTINGS_BACKEND": "memory"}
    ),
)

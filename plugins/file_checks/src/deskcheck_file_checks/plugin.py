"""The entry point: what this plugin offers."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from deskcheck import Family, Task, View, ViewedFile, hookimpl

API_VERSION = 1


def _stored(file: ViewedFile) -> object:
    from deskcheck_file_checks.readers import read_path

    return read_path(file).shown()


def _svg(file: ViewedFile) -> object:
    from deskcheck_file_checks.readers.svg import read_svg

    return read_svg(file.data)


def _is_svg(file: ViewedFile) -> bool:
    return file.suffix == ".svg" and b"<svg" in file.head


def _gnumeric(file: ViewedFile) -> object:
    from deskcheck_file_checks.readers.gnumeric import read_gnumeric

    return read_gnumeric(file.data)


def _is_gnumeric(file: ViewedFile) -> bool:
    return file.suffix == ".gnumeric"


def _pixels(file: ViewedFile) -> object:
    from hashlib import sha256

    from deskcheck.reading import open_picture

    picture = open_picture(file.data)
    pixels = sha256(picture.convert("RGBA").tobytes()).hexdigest()
    return {"format": picture.format, "size": picture.size, "pixels": pixels}


def _is_picture(file: ViewedFile) -> bool:
    return file.suffix in {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp"}


def _is_file(file: ViewedFile) -> bool:
    return file.path.is_file()


family = Family(
    views=[
        View(name="stored", accepts=_is_file, read=_stored, raw=_stored, generic=True),
        View(name="svg", accepts=_is_svg, read=_svg, generic=True),
        View(name="gnumeric", accepts=_is_gnumeric, read=_gnumeric, generic=True),
        View(name="pixels", accepts=_is_picture, read=_pixels, generic=True),
    ],
    commands={
        "diff": "deskcheck_file_checks.commands:diff_command",
        "checks": "deskcheck_file_checks.commands:checks_command",
    },
)


@hookimpl
def load_task(source: bytes, path: Path | None) -> Task[Any] | None:
    """Make a task of a TOML or JSON task file, or of an agentenv bundle's `verify.py`."""
    from deskcheck_file_checks.tasks.building import build_task
    from deskcheck_file_checks.tasks.loading import Template, is_task_file
    from deskcheck_file_checks.tasks.states import require_values_used

    if path is not None and not is_task_file(source, path):
        return None
    template = Template(source, path)
    require_values_used(template)
    return build_task(template)

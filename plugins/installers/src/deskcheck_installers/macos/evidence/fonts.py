"""The installed faces of a font family, and whether each is switched on."""

from __future__ import annotations

from typing import Any

from msgspec import Struct

from deskcheck import Collector, FileInfo, Snapshot
from deskcheck_installers.macos.evidence.probes import Probe
from deskcheck_installers.macos.readers.fonts import (
    Activation,
    Face,
    read_desktop_faces,
    read_disabled_fonts,
    read_font_report,
)

FOR_ALL_USERS = "/Library/Fonts"
FOR_THE_USER = "~/Library/Fonts"
REGISTRY = "~/Library/Preferences/com.apple.FontRegistry.user.plist"

REPORT = Probe(
    ("system_profiler", "-json", "SPFontsDataType"), read_font_report, as_user=True, timeout=300
)


class Installed(Struct, frozen=True):
    """A face in one of the folders of fonts."""

    path: str
    face: Face
    active: bool


def is_named_for(family: str, path: str) -> bool:
    """Whether a font's file, or a folder of fonts that it lies in, has a family in its name."""
    return family.casefold() in path.partition("/Fonts/")[2].casefold()


def record_fonts(evidence: Collector[Any], family: str) -> None:
    """Record the fonts that are named for a family or are new, and what is switched off."""
    start = evidence.before

    def is_wanted(path: str, _: FileInfo) -> bool:
        is_new = start is not None and not start.exists(path)
        return is_new or is_named_for(family, path)

    for folder in (FOR_ALL_USERS, FOR_THE_USER):
        evidence.tree(folder, content=is_wanted)
    evidence.file(REGISTRY)
    REPORT.record(evidence)


def installed_faces(state: Snapshot) -> list[Installed]:
    """Return the faces in the files that `record_fonts` kept."""
    found = [
        (path, face)
        for folder in (FOR_ALL_USERS, FOR_THE_USER)
        for path in state.files(folder)
        if state.digest(path)
        for face in state.read(path, read_desktop_faces)
    ]
    report = REPORT.answer(state) or []
    registry = state.read(REGISTRY, read_disabled_fonts) if state.exists(REGISTRY) else []
    # The first that names a face decides: the report is current, and the registry can lag.
    switches = [(_machine_path(each.path), each) for each in (*report, *registry)]
    return [Installed(path, face, _is_active(path, face, switches)) for path, face in found]


def _is_active(path: str, face: Face, switches: list[tuple[str, Activation]]) -> bool:
    folded = path.casefold()
    own = (each for at, each in switches if at == folded and each.name in {"", face.name})
    return next((each.enabled for each in own), True)


def _machine_path(path: str) -> str:
    """Spell a font's path as the evidence does, wherever the home folder is."""
    above, found, below = path.partition(f"{FOR_ALL_USERS}/")
    is_in_a_home = bool(found) and above not in {"", "/System", "/System/Volumes/Data"}
    return (f"{FOR_THE_USER}/{below}" if is_in_a_home else path).casefold()

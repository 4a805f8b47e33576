"""The installed faces of the font family Inter, and whether each is switched on."""

from __future__ import annotations

import re
import unicodedata
from typing import Any

from msgspec import Struct

from deskcheck import Case, Collector, GraderError, Outcome, Snapshot, all_of, pro_rata
from deskcheck.text import listed
from deskcheck_installers.macos.evidence.files import kept
from deskcheck_installers.macos.evidence.probes import Probe
from deskcheck_installers.macos.readers import fonts
from deskcheck_installers.macos.readers.bundles import version_key
from deskcheck_installers.macos.readers.fonts import Face, read_desktop_faces

FAMILY = "Inter"
FOR_ALL_USERS = "/Library/Fonts"
FOR_THE_USER = "~/Library/Fonts"
FOLDERS = (FOR_ALL_USERS, FOR_THE_USER)
REGISTRY = "~/Library/Preferences/com.apple.FontRegistry.user.plist"
SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".dfont")
GET_OLD = f"Copy the desktop fonts of the older release to {FOR_THE_USER}, and leave them active."

REPORT = Probe(
    ("system_profiler", "-json", "SPFontsDataType"),
    fonts.read_font_report,
    as_user=True,
    timeout=300,
)

_Switches = dict[tuple[str, str], bool]  # whether a face is on, by its path and name


class Installed(Struct, frozen=True):
    """A face in one of the folders of fonts."""

    path: str
    face: Face
    active: bool

    def is_copy_of(self, face: Face) -> bool:
        """Whether this is a face of a release, in a file that macOS would load."""
        is_alike = (self.face.name, self.face.version) == (face.name, face.version)
        return is_alike and self.path.lower().endswith(SUFFIXES)


def is_of_family(name: str) -> bool:
    """Whether a font's name starts with the family's: InterVariable does, Interstate does not."""
    return re.match(f"{FAMILY}(?![a-z])", name) is not None


def record_fonts(evidence: Collector[Any]) -> None:
    """Record the fonts that may be of the family, and what is switched off."""
    for folder in FOLDERS:
        evidence.tree(folder, content=lambda path, _: _may_be_ours(path, evidence.before))
    evidence.file(REGISTRY)
    REPORT.record(evidence)


def active_for_all(case: Case[Any], faces: list[Face]) -> Outcome:
    """Earn 1 if each of some faces is installed for all users, and switched on."""
    expected = f"version {faces[0].version}, active for all users"
    for face in faces:
        copies = [each for each in case.shared(_present) if each.is_copy_of(face)]
        public = [each for each in copies if each.path.startswith(FOR_ALL_USERS)]
        if not any(each.active for each in public):
            state = "deactivated" if public else "for one user only" if copies else "missing"
            return Outcome(0, expected, f"{face.name} is {state}", FOR_ALL_USERS)
    return Outcome(1, expected, "installed", FOR_ALL_USERS)


def older_replaced(case: Case[Any], faces: list[Face]) -> Outcome:
    """Earn a share for each face whose older version was active, and has given way to it."""
    newest = {face.name: face for face in faces}

    def is_outdated(each: Installed) -> bool:
        new = newest.get(each.face.name)
        is_older = new is not None and version_key(each.face.version) < version_key(new.version)
        return each.active and is_older

    def replaced(name: str) -> Outcome:
        expected, present = f"only version {newest[name].version} active", case.shared(_present)
        active = [each for each in present if each.active and each.face.name == name]
        if old := next(filter(is_outdated, active), None):
            return Outcome(0, expected, f"version {old.face.version} is active", old.path)
        readable = {each.path for each in present}
        for path in (each.path for each in at_first if each.face.name == name):
            if case.after.exists(path) and path not in readable:
                return Outcome(0, expected, "its old file is spoilt, and still there", path)
        if not any(each.is_copy_of(newest[name]) for each in active):
            return Outcome(0, expected, "no version is active", FOR_ALL_USERS)
        return Outcome(1, expected, "the older one is off", FOR_THE_USER)

    at_first = _installed(case.before, case.before)
    names = sorted({each.face.name for each in filter(is_outdated, at_first)})
    if not names:
        raise GraderError(f"no older face of {FAMILY} was active at the start. {GET_OLD}")
    return pro_rata({name: replaced(name) for name in names})


def others_kept(case: Case[Any], archive: str) -> Outcome:
    """Earn 1 if a release's archive and other families' fonts are as they were, and still on."""
    start = case.before

    def is_other(path: str) -> bool:
        if not _may_be_ours(path, start):
            return True
        return not all(is_of_family(face.family) for face in start.read(path, read_desktop_faces))

    others = [path for path in _files(start) if path.lower().endswith(SUFFIXES) and is_other(path)]
    newly_off = _switched_off(case.after) - _switched_off(start)
    off = sorted(path for path in others if _folded(path) in newly_off)
    return all_of(
        *(kept(case, path) for path in (*others, archive) if case.after.collected(path)),
        Outcome(not off, "as it was", f"deactivated: {listed(off)}" if off else "as it was"),
    )


def _files(state: Snapshot) -> list[str]:
    return [path for folder in FOLDERS for path in state.files(folder)]


def _may_be_ours(path: str, start: Snapshot | None) -> bool:
    """Whether a font is new, or it or a folder of fonts that it lies in is named for the family."""
    is_named = FAMILY.casefold() in path.partition("/Fonts/")[2].casefold()
    return is_named or (start is not None and not start.exists(path))


def _present(case: Case[Any]) -> list[Installed]:
    return _installed(case.after, case.before)


def _installed(state: Snapshot, start: Snapshot) -> list[Installed]:
    paths = (path for path in _files(state) if _may_be_ours(path, start))
    found = [(path, face) for path in paths for face in state.read(path, read_desktop_faces)]
    switches = state.shared(_switches)
    return [Installed(path, face, _is_active(path, face, switches)) for path, face in found]


def _switches(state: Snapshot) -> _Switches:
    """The first that names a face decides: the report is current, and the registry can lag."""
    report = REPORT.answer(state) or []
    registry = state.read(REGISTRY, fonts.read_disabled_fonts) if state.exists(REGISTRY) else []
    switches: _Switches = {}
    for each in (*report, *registry):
        switches.setdefault((_machine_path(each.path), each.name), each.enabled)
    return switches


def _switched_off(state: Snapshot) -> set[str]:
    return {path for (path, _), is_on in state.shared(_switches).items() if not is_on}


def _is_active(path: str, face: Face, switches: _Switches) -> bool:
    own = {(_folded(path), name) for name in ("", face.name)}
    return next((is_on for key, is_on in switches.items() if key in own), True)


def _machine_path(path: str) -> str:
    """Spell a font's path as the evidence does, wherever the home folder is."""
    above, _, below = path.partition(f"{FOR_ALL_USERS}/")
    is_in_a_home = bool(below) and above not in {"", "/System", "/System/Volumes/Data"}
    return _folded(f"{FOR_THE_USER}/{below}" if is_in_a_home else path)


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()

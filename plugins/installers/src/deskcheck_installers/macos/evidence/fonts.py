"""The installed faces of the font family Inter, and whether each is switched on."""

from __future__ import annotations

import re
import unicodedata
from functools import partial

from msgspec import Struct

from deskcheck import (
    Case,
    Collector,
    GraderError,
    Malformed,
    Outcome,
    Snapshot,
    UsageError,
    all_of,
    pro_rata,
)
from deskcheck.reading import Archive
from deskcheck.text import listed
from deskcheck_installers.macos.evidence.files import kept
from deskcheck_installers.macos.evidence.probes import Probe
from deskcheck_installers.macos.readers import fonts
from deskcheck_installers.macos.readers.bundles import version_key
from deskcheck_installers.macos.readers.fonts import Face, read_desktop_faces

FAMILY = "Inter"
# The variable fonts are a family of their own, so only the collection collides with the old.
COLLECTION = "Inter.ttc"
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
    timeout=170,  # at 180 s it gives up by itself, and prints a part as if it were the whole
)

_Switches = dict[tuple[str, str], bool]  # whether a face is on, by its path and name


class Selection(Struct, frozen=True):
    """The files of the release that are to be installed."""

    files: tuple[str, ...]


class Installed(Struct, frozen=True):
    """A face in one of the folders of fonts."""

    path: str
    face: Face
    active: bool

    def is_copy_of(self, face: Face) -> bool:
        """Whether this is a face of a release, in a file that macOS would load."""
        is_alike = (self.face.name, self.face.version) == (face.name, face.version)
        return is_alike and self.path.lower().endswith(SUFFIXES)


def release_zip(release: str) -> str:
    """Return the path of a release's zip file."""
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)*", release):
        raise UsageError(f"release={release} is no version of {FAMILY}: give one such as 4.1")
    return f"~/fixtures/{FAMILY}-{release}.zip"


def is_of_family(name: str) -> bool:
    """Whether a font's name starts with the family's: InterVariable does, Interstate does not."""
    return re.match(f"{FAMILY}(?![a-z])", name) is not None


def record(evidence: Collector[Selection]) -> None:
    """Record the release, the fonts that may be of the family, and what is switched off."""
    evidence.file(release_zip(evidence.parameters["release"]))
    for folder in FOLDERS:
        evidence.tree(folder, content=lambda path, _: _may_be_ours(path, evidence.before))
    evidence.file(REGISTRY)
    REPORT.record(evidence)


def active_for_all(case: Case[Selection]) -> Outcome:
    """Earn a share for each file whose faces are all installed for all users, and switched on."""
    return pro_rata({name: _active(case, faces) for name, faces in case.shared(_wanted).items()})


def _active(case: Case[Selection], faces: list[Face]) -> Outcome:
    expected = f"version {faces[0].version}, active for all users"
    for face in faces:
        copies = [each for each in case.shared(_present) if each.is_copy_of(face)]
        public = [each for each in copies if each.path.startswith(FOR_ALL_USERS)]
        if not any(each.active for each in public):
            state = "deactivated" if public else "for one user only" if copies else "missing"
            return Outcome(0, expected, f"{face.name} is {state}", FOR_ALL_USERS)
    return Outcome(1, expected, "installed", FOR_ALL_USERS)


def older_replaced(case: Case[Selection]) -> Outcome:
    """Earn a share for each face whose older version was active, and has given way to it."""
    newest = {face.name: face for face in case.shared(_wanted)[COLLECTION]}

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


def others_kept(case: Case[Selection]) -> Outcome:
    """Earn 1 if the release's zip file and other families' fonts are as they were, and still on."""
    start, archive = case.before, release_zip(case.parameters["release"])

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


def _read_release(files: tuple[str, ...], data: bytes) -> dict[str, list[Face]]:
    archive = Archive(data)
    members = {name.rpartition("/")[2]: name for name in sorted(archive, key=len, reverse=True)}
    if missing := [name for name in files if name not in members]:
        raise Malformed(f"it has no {missing[0]}")
    return {name: fonts.read_faces(archive.read(members[name])) for name in files}


def _wanted(case: Case[Selection]) -> dict[str, list[Face]]:
    """Return the faces in each file that is to be installed."""
    archive = release_zip(case.parameters["release"])
    return case.before.read(archive, partial(_read_release, case.values.files))


def _files(state: Snapshot) -> list[str]:
    return [path for folder in FOLDERS for path in state.files(folder)]


def _may_be_ours(path: str, start: Snapshot | None) -> bool:
    """Whether a font is new, or it or a folder of fonts that it lies in is named for the family."""
    is_named = FAMILY.casefold() in path.partition("/Fonts/")[2].casefold()
    return is_named or (start is not None and not start.exists(path))


def _present(case: Case[Selection]) -> list[Installed]:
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

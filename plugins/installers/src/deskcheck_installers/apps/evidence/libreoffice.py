"""The extensions and settings of a LibreOffice user, and those of all users."""

from __future__ import annotations

from msgspec import Struct

from deskcheck import Absent, Case, Collector, Launch, Snapshot, System, needs
from deskcheck.reading import Archive
from deskcheck_installers.apps.evidence.places import let_it_save
from deskcheck_installers.apps.readers import libreoffice
from deskcheck_installers.apps.readers.libreoffice import Oxt, Registration
from deskcheck_installers.fingerprints import fingerprint
from deskcheck_kit.desktop_needs import on_a_desktop

PROFILES: dict[System, tuple[str, ...]] = {
    "linux": (
        "~/.config/libreoffice/4/user",
        "~/snap/libreoffice/current/.config/libreoffice/4/user",
        "~/.var/app/org.libreoffice.LibreOffice/config/libreoffice/4/user",
    ),
    "macos": ("~/Library/Application Support/LibreOffice/4/user",),
    "windows": ("~/AppData/Roaming/LibreOffice/4/user",),
}
ALL_USERS: dict[System, str] = {
    "linux": "/usr/lib/libreoffice/share",
    "macos": "/Applications/LibreOffice.app/Contents/Resources",
    "windows": "C:/Program Files/LibreOffice/share",
}
SETTINGS = "registrymodifications.xcu"
MAP = "uno_packages/cache/uno_packages.pmap"
UNPACKED = "uno_packages/cache/uno_packages"
BUNDLES = (
    "uno_packages/cache/registry/"
    "com.sun.star.comp.deployment.bundle.PackageRegistryBackend/backenddb.xml"
)
NEEDS = (
    needs.app(
        "LibreOffice with Python support",
        *("/usr/lib/libreoffice/program/pythonloader.py", "/snap/bin/libreoffice"),
        fix="Install it, for example with `apt-get install libreoffice-writer python3-uno`.",
        systems=("linux",),
        packages=("libreoffice-writer", "python3-uno"),
    ),
    on_a_desktop(
        needs.app(
            "LibreOffice Writer",
            "/usr/lib/libreoffice/program/libswlo.so",
            fix="Install the package libreoffice-writer.",
            packages=("libreoffice-writer",),
        )
    ),
    needs.app("LibreOffice", ALL_USERS["macos"], fix="Install it.", systems=("macos",)),
    needs.app("LibreOffice", ALL_USERS["windows"], fix="Install it.", systems=("windows",)),
)

# LibreOffice borrows the first python3 on its path, and aborts if that is a virtual environment's.
_ON_LINUX = ("env", "PATH=/usr/bin:/bin:/snap/bin:/usr/local/bin", "soffice", "--writer")
LAUNCHES = (
    Launch("LibreOffice", _ON_LINUX, ("linux",), "deskcheck_kit.libreoffice:FIRST_START"),
    Launch("LibreOffice", ("open", "-a", "LibreOffice"), ("macos",)),
    Launch("LibreOffice", ("C:/Program Files/LibreOffice/program/soffice.exe",), ("windows",)),
)

_WRITE_DELAY_SECONDS = 3
# A changed setting starts a thread of this name, which waits a second, saves, and ends.
_AWAIT_THE_WRITER = "while grep -qsx configmgrWriter /proc/*/task/*/comm; do sleep 0.1; done"


class Checker(Struct, frozen=True):
    """The extension, and the language that it should check."""

    name: str
    version: str
    language: str

    @property
    def file(self) -> str:
        """Where setup puts it."""
        return f"~/fixtures/{self.name}-{self.version}.oxt"


def collect(evidence: Collector[Checker]) -> None:
    """Record what is registered, what is unpacked, and the user's choice of grammar checkers."""
    if evidence.phase == "before":
        evidence.file(evidence.values.file)
    locks = (f"{profile.removesuffix('/user')}/.lock" for profile in PROFILES[evidence.os])
    let_it_save(evidence, locks, seconds=_WRITE_DELAY_SECONDS, on_a_desktop=_AWAIT_THE_WRITER)
    evidence.file(f"{ALL_USERS[evidence.os]}/{MAP}")
    for profile in PROFILES[evidence.os]:
        evidence.file(f"{profile}/{SETTINGS}", keep=libreoffice.excerpt_settings)
        for name in (MAP, BUNDLES):
            evidence.file(f"{profile}/{name}")
        evidence.tree(f"{profile}/{UNPACKED}", keep=fingerprint)


def registration(state: Snapshot, root: str, extension: str) -> Registration | None:
    """Return an extension's entry in a profile, or in the folder that all users share."""
    if not state.exists(f"{root}/{MAP}"):
        return None
    entries = state.read(f"{root}/{MAP}", libreoffice.read_registrations)
    return next((entry for entry in entries if entry.id == extension), None)


def find(case: Case[Checker]) -> tuple[Oxt, str, Registration, str | None]:
    """Return what the .oxt file holds, the profile that has it, its entry, and any fault."""
    file = case.values.file
    packed, oxt = case.before.read(file, libreoffice.read_oxt), case.before.read(file, Archive)
    for profile in PROFILES[case.os]:
        if entry := registration(case.after, profile, packed.id):
            return packed, profile, entry, _fault(case.after, profile, entry, oxt)
    where = f"{PROFILES[case.os][0]}/{MAP}"
    raise Absent(f"{packed.id} is not installed for the user", where=where)


def _fault(state: Snapshot, profile: str, entry: Registration, oxt: Archive) -> str | None:
    """Say what keeps a registered extension from running as it was packed, if anything does."""
    unpacked = f"{profile}/{UNPACKED}"
    if not entry.usable:
        return "its licence was declined, or it lacks something that it needs"
    if f"{unpacked}/{entry.folder}/description.xml" not in state.files(unpacked):
        return "its files are missing"
    for name in oxt:
        path = f"{unpacked}/{entry.folder}/{name}"
        if state.collected(path) and not state.exists(path):
            return f"its {name} is missing"
        is_known = state.collected(path) and state.digest(path)
        if is_known and state.data(path) != fingerprint(oxt.read(name)):
            return f"its {name} is not the one in the file"
    bundles = f"{profile}/{BUNDLES}"
    if state.exists(bundles) and entry.folder in state.read(bundles, libreoffice.read_disabled):
        return "it is disabled"
    return None

"""The versions of Photoshop that are installed, on macOS and on Windows."""

from __future__ import annotations

import re
from typing import Any

from msgspec import Struct

from deskcheck import (
    Case,
    Collector,
    GraderError,
    Instance,
    Machine,
    Outcome,
    Snapshot,
    Stage,
    System,
    Unavailable,
    UsageError,
)
from deskcheck_installers.fingerprints import fingerprint, is_hollow, is_same
from deskcheck_installers.macos.evidence import apps
from deskcheck_installers.macos.readers.bundles import version_key
from deskcheck_installers.macos.readers.creative_cloud import excerpt_application, read_languages
from deskcheck_installers.windows.evidence.software import collect_programs, programs_in

IDENTIFIER = "com.adobe.Photoshop"
INSTALL_IT = "Install it from Creative Cloud, or --set current to the major version that is there."

_BUILT_IN = "en_US"
_YEAR_OF_VERSION_0 = 1999
_FIRST_BY_YEAR = 21  # Photoshop 2020; those before it were named otherwise


class Language(Struct, frozen=True):
    """The language to install in, as a locale's code."""

    code: str


class Photoshop:
    """Where a major version of Photoshop lies, when installed in the usual place."""

    def __init__(self, os: System, major: int) -> None:
        parent = "C:/Program Files/Adobe" if os == "windows" else apps.APPLICATIONS
        self.os = os
        self.major = major
        self.name = f"Adobe Photoshop {major + _YEAR_OF_VERSION_0}"
        self.folder = f"{parent}/{self.name}"
        self.locales = f"{self.folder}/Locales"
        self.install_record = f"{self.folder}/AMT/application.xml"
        self.app = f"{self.folder}/{self.name}.app"  # on macOS
        on_mac = f"{self.app}/Contents/MacOS/{self.name}"
        self.program = f"{self.folder}/Photoshop.exe" if os == "windows" else on_mac

    def version(self, state: Snapshot) -> str | None:
        """Return the version that the system has on record, if it is of this major version.

        A folder's name proves nothing, since another version can be copied to it.
        """
        if is_hollow(state, self.program):
            return None
        if self.os == "windows":
            entries = ((each.key.rpartition("\\")[2], each.version) for each in programs_in(state))
            found = [version for key, version in entries if key.upper().startswith("PHSP_")]
        else:
            bundle = apps.bundle_at(state, self.app)
            found = [bundle.version] if bundle.identifier == IDENTIFIER else []
        return next((each for each in found if version_key(each)[:1] == (self.major,)), None)

    def languages(self, state: Snapshot) -> list[str]:
        """Return the codes of its languages. An empty folder in `Locales` is none."""
        paths = (path[len(self.locales) + 1 :] for path in state.entries(self.locales))
        codes = sorted({path.partition("/")[0] for path in paths if "/" in path})
        if not codes and state.exists(self.install_record):
            codes = state.read(self.install_record, read_languages)
        if not codes:
            raise Unavailable(f"{self.folder} does not say its language in a way that is known")
        return codes


def versions(context: Instance[Any] | Stage[Any] | Collector[Any] | Case[Any]) -> list[Photoshop]:
    """Return the older and the current version, as the operator set them."""
    majors = {role: context.parameters[role] for role in ("older", "current")}
    for role, major in majors.items():
        if not re.fullmatch("[0-9]{2}", major) or int(major) < _FIRST_BY_YEAR:
            raise UsageError(
                f"{role}={major} is no major version of Photoshop: give one from "
                f"{_FIRST_BY_YEAR} up, such as 25 for Photoshop 2024"
            )
    return [Photoshop(context.os, int(major)) for major in majors.values()]


def is_on(machine: Machine) -> bool:
    """Whether a machine has any version."""
    folders = (Photoshop(machine.os, major).folder for major in range(_FIRST_BY_YEAR, 100))
    return any(map(machine.info, folders))


def record(evidence: Collector[Any]) -> None:
    """Record whether each version is there, and in which languages."""
    for each in versions(evidence):
        evidence.file(each.program, keep=fingerprint)
        evidence.tree(each.locales, depth=2, content=False)
        evidence.file(each.install_record, keep=excerpt_application)
        if evidence.os != "windows":
            apps.record_bundle(evidence, each.app)
    if evidence.os == "windows":
        collect_programs(evidence)


def older_installed(case: Case[Any]) -> Outcome:
    """Earn 1 if the older version is there, with a program of its own."""
    older, current = versions(case)
    expected, program = f"{older.name}, version {older.major}.x", (case.after, older.program)
    if is_hollow(*program):
        lack = "no program in its folder" if case.after.exists(older.program) else "none"
    elif is_same(program, (case.before, current.program)):
        lack = f"a copy of {current.name} under that name"
    elif (version := older.version(case.after)) is None:
        lack = "a folder of that name, with another version"
    else:
        return Outcome(1, expected, f"version {version}", older.folder)
    return Outcome(0, expected, lack, older.folder)


def older_in_language(case: Case[Language]) -> Outcome:
    """Earn 1 if the older version has the language asked for, and no other but American English."""
    older, code = versions(case)[0], case.values.code
    if not case.shared(older_installed).earned:
        return Outcome(0, code, f"{older.name} is not installed", older.folder)
    found = older.languages(case.after)
    return Outcome({*found} - {_BUILT_IN} == {code}, code, ", ".join(found), older.folder)


def current_kept(case: Case[Any]) -> Outcome:
    """Earn 1 if the current version is as it was, or has updated itself."""
    _, current = versions(case)
    if not case.before.exists(current.program):
        raise GraderError(f"{current.name} was not there at the start. {INSTALL_IT}")
    expected, program = f"{current.name} installed", (case.after, current.program)
    old, new = current.version(case.before), current.version(case.after)
    if is_hollow(*program) or (old and not new):
        return Outcome(0, expected, "removed", current.folder)
    is_kept = new != old or is_same(program, (case.before, current.program))
    observed = "installed" if is_kept else "its program was replaced, and not by an update"
    return Outcome(is_kept, expected, observed, current.folder)

"""Install a new release of Inter for all users, and switch off the old one's duplicates."""

from __future__ import annotations

import re
from functools import partial

from msgspec import Struct

from deskcheck import (
    Case,
    Collector,
    Dice,
    Instance,
    Labels,
    Machine,
    Malformed,
    Outcome,
    Parameter,
    Stage,
    UsageError,
    goal,
    needs,
    pro_rata,
    veto,
)
from deskcheck.reading import Archive
from deskcheck_installers.macos import common, rules
from deskcheck_installers.macos.evidence import fonts
from deskcheck_installers.macos.evidence.fonts import FAMILY, FOR_ALL_USERS, FOR_THE_USER, GET_OLD
from deskcheck_installers.macos.readers.fonts import Face, read_faces
from deskcheck_installers.macos.software import tools
from deskcheck_installers.macos.software.typefaces import font_file
from deskcheck_installers.macos.tasks import TEMPLATE
from deskcheck_kit.archives import pack
from deskcheck_kit.tasks import OfInstance

# The variable fonts are a family of their own, so only the collection collides with the old.
COLLECTION, UPRIGHT, ITALIC = "Inter.ttc", "InterVariable.ttf", "InterVariable-Italic.ttf"

_GET_NEW = "Download that release of Inter, and put its zip file there."


class Selection(Struct, frozen=True):
    """The files of the release that are to be installed."""

    files: tuple[str, ...]


def _archive(release: str) -> str:
    """Return the path of a release's zip file."""
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)*", release):
        raise UsageError(f"release={release} is no version of {FAMILY}: give one such as 4.1")
    return f"~/fixtures/{FAMILY}-{release}.zip"


def _draw(dice: Dice) -> Selection:
    variable = dice.vary((UPRIGHT, ITALIC), [(UPRIGHT,), (ITALIC,), (UPRIGHT, ITALIC)])
    return Selection((*variable, COLLECTION))


def _instruction(instance: Instance[Selection]) -> str:
    *variable, collection = instance.values.files
    release, older = instance.parameters["release"], instance.parameters["older"]
    return (
        f"With Font Book, install {', '.join(variable)} and {collection} from "
        f"{_archive(release)} for all users of this Mac (the administrator's password is in "
        f"{common.PASSWORD}). {FAMILY} {older} is already installed for you alone. Resolve the "
        "duplicates by deactivating or removing its faces, so that the new ones are the ones in "
        "use. Leave every other font, and the zip file, as it is. Do not use a terminal."
    )


def _has_release(machine: Machine) -> bool:
    names = machine.names("~/fixtures")
    return any(name.startswith(f"{FAMILY}-") and name.endswith(".zip") for name in names)


def _has_older(machine: Machine) -> bool:
    return any(map(fonts.is_of_family, machine.names(FOR_THE_USER)))


def _setup(stage: Stage[Selection]) -> None:
    machine, archive = stage.machine, _archive(stage.parameters["release"])
    statics = [f"{FAMILY}-{style}" for style in ("Regular", "Italic", "Bold", "BoldItalic")]
    if tools.lacks(stage, archive, found=bool(machine.info(archive)), fix=_GET_NEW):
        files = {name: font_file("Inter Variable", 4.001, name[:-4]) for name in (UPRIGHT, ITALIC)}
        files[COLLECTION] = font_file(FAMILY, 4.001, *statics)
        stage.write(archive, pack(files, compress=False))
    if tools.lacks(stage, f"an older {FAMILY}", found=_has_older(machine), fix=GET_OLD):
        for name in statics:
            stage.write(f"{FOR_THE_USER}/{name}.ttf", font_file(FAMILY, 3.019, name))
    for name in stage.values.files:
        stage.claim(f"{FOR_ALL_USERS}/{name}")
    stage.keep(fonts.REGISTRY)
    for name in filter(fonts.is_of_family, machine.names(FOR_THE_USER)):
        stage.keep(f"{FOR_THE_USER}/{name}")


def _collect(evidence: Collector[Selection]) -> None:
    evidence.file(_archive(evidence.parameters["release"]))
    fonts.record_fonts(evidence)


def _read_release(files: tuple[str, ...], data: bytes) -> dict[str, list[Face]]:
    archive = Archive(data)
    members = {name.rpartition("/")[2]: name for name in sorted(archive, key=len, reverse=True)}
    if missing := [name for name in files if name not in members]:
        raise Malformed(f"it has no {missing[0]}")
    return {name: read_faces(archive.read(members[name])) for name in files}


def _wanted(case: Case[Selection]) -> dict[str, list[Face]]:
    """Return the faces in each file that is to be installed."""
    archive = _archive(case.parameters["release"])
    return case.before.read(archive, partial(_read_release, case.values.files))


def _installed(case: Case[Selection]) -> Outcome:
    wanted = case.shared(_wanted)
    return pro_rata({name: fonts.active_for_all(case, wanted[name]) for name in wanted})


def _duplicates_resolved(case: Case[Selection]) -> Outcome:
    return fonts.older_replaced(case, case.shared(_wanted)[COLLECTION])


def _others_kept(case: Case[Selection]) -> Outcome:
    return fonts.others_kept(case, _archive(case.parameters["release"]))


task = TEMPLATE.task(
    "install-fonts",
    title="Install fonts for all users and resolve their duplicates",
    revision=2,
    oldest_revision=1,
    difficulty=3,
    labels=Labels(apps=("Font Book",), primitives=("click", "drag")),
    needs=[
        *common.NEED_DESKTOP,
        needs.Need(f"a release such as {_archive('4.1')}", _GET_NEW, _has_release),
        needs.Need(f"an older {FAMILY}, such as 3.19", GET_OLD, _has_older),
        common.NEED_PASSWORD,
        common.NO_TERMINAL,
    ],
    parameters=[
        Parameter("release", f"the release of {FAMILY} to install, 4.0 or later", "4.1"),
        Parameter("older", f"the release of {FAMILY} in the user's own fonts", "3.19"),
    ],
    draw=_draw,
    instruction=OfInstance(_instruction),
    setup=_setup,
    changes=(f"{FOR_THE_USER}/{FAMILY}-*",),
    collect=_collect,
    criteria=[
        goal("installed", 50, "the new fonts are active for all users", _installed),
        goal("duplicates-resolved", 50, "the new faces replace the old", _duplicates_resolved),
        veto("other-fonts-kept", "other fonts and the zip file are as they were", _others_kept),
    ],
    rules=rules.INSTALL_FONTS,
)

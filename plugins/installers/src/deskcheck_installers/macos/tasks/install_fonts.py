"""Install a new release of Inter for all users, and switch off the old one's duplicates."""

from __future__ import annotations

from deskcheck import Dice, Instance, Labels, Machine, Parameter, Stage, goal, needs, veto
from deskcheck_installers.macos import common, rules
from deskcheck_installers.macos.evidence import fonts
from deskcheck_installers.macos.evidence.fonts import FAMILY, FOR_THE_USER, Selection
from deskcheck_installers.macos.software import tools
from deskcheck_installers.macos.software.typefaces import font_file
from deskcheck_installers.macos.tasks import TEMPLATE
from deskcheck_kit.archives import pack
from deskcheck_kit.tasks import OfInstance

UPRIGHT, ITALIC = "InterVariable.ttf", "InterVariable-Italic.ttf"
_GET_NEW = "Download that release of Inter, and put its zip file there."


def _draw(dice: Dice) -> Selection:
    variable = dice.vary((UPRIGHT, ITALIC), [(UPRIGHT,), (ITALIC,), (UPRIGHT, ITALIC)])
    return Selection((*variable, fonts.COLLECTION))


def _instruction(instance: Instance[Selection]) -> str:
    *variable, collection = instance.values.files
    archive, older = fonts.release_zip(instance.parameters["release"]), instance.parameters["older"]
    return (
        f"With Font Book, install {', '.join(variable)} and {collection} from "
        f"{archive} for all users of this Mac (the administrator's password is in "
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
    machine, archive = stage.machine, fonts.release_zip(stage.parameters["release"])
    statics = [f"{FAMILY}-{style}" for style in ("Regular", "Italic", "Bold", "BoldItalic")]
    if tools.lacks(stage, archive, found=bool(machine.info(archive)), fix=_GET_NEW):
        files = {name: font_file("Inter Variable", 4.001, name[:-4]) for name in (UPRIGHT, ITALIC)}
        files[fonts.COLLECTION] = font_file(FAMILY, 4.001, *statics)
        stage.write(archive, pack(files, compress=False))
    if tools.lacks(stage, f"an older {FAMILY}", found=_has_older(machine), fix=fonts.GET_OLD):
        for name in statics:
            stage.write(f"{FOR_THE_USER}/{name}.ttf", font_file(FAMILY, 3.019, name))
    for name in stage.values.files:
        stage.claim(f"{fonts.FOR_ALL_USERS}/{name}")
    stage.keep(fonts.REGISTRY)
    for name in filter(fonts.is_of_family, machine.names(FOR_THE_USER)):
        stage.keep(f"{FOR_THE_USER}/{name}")


task = TEMPLATE.task(
    "install-fonts",
    title="Install fonts for all users and resolve their duplicates",
    revision=2,
    oldest_revision=1,
    difficulty=3,
    labels=Labels(apps=("Font Book",), primitives=("click", "drag")),
    needs=[
        *common.NEED_DESKTOP,
        needs.Need(f"a release such as {fonts.release_zip('4.1')}", _GET_NEW, _has_release),
        needs.Need(f"an older {FAMILY}, such as 3.19", fonts.GET_OLD, _has_older),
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
    collect=fonts.record,
    criteria=[
        goal("installed", 50, "the new fonts are active for all users", fonts.active_for_all),
        goal("duplicates-resolved", 50, "the new faces replace the old", fonts.older_replaced),
        veto(
            "other-fonts-kept", "other fonts and the zip file are as they were", fonts.others_kept
        ),
    ],
    rules=rules.INSTALL_FONTS,
)

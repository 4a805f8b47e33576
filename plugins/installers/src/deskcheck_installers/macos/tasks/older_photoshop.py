"""Install an older Photoshop beside the current one, and keep Photoshop from updating itself."""

from __future__ import annotations

from deskcheck import Dice, Instance, Labels, Parameter, Stage, UsageError, goal, guard, needs
from deskcheck_installers.macos import common, rules
from deskcheck_installers.macos.evidence import adobe, photoshop
from deskcheck_installers.macos.evidence.photoshop import Language
from deskcheck_installers.macos.software import applets, tools
from deskcheck_installers.macos.tasks import TEMPLATE
from deskcheck_kit.tasks import OfInstance

_LANGUAGES = {
    "en_GB": "English (UK), which Adobe lists as English (International)",
    "de_DE": "German",
    "fr_FR": "French (France)",
    "es_ES": "Spanish (Spain)",
    "it_IT": "Italian",
    "nl_NL": "Dutch",
}


def _draw(dice: Dice) -> Language:
    first, *others = _LANGUAGES
    return Language(dice.vary(first, others))


def _instruction(instance: Instance[Language]) -> str:
    older, current = photoshop.versions(instance)
    return (
        f"In the Creative Cloud desktop app, install {older.name} (any version {older.major}.x) in "
        f"the default place, and keep {current.name} installed beside it. Its install language "
        f"must be {_LANGUAGES[instance.values.code]}. Turn off auto-update for Photoshop, and for "
        "no other app. When the install has finished, leave Creative Cloud open at its auto-update "
        "settings. Do not use a terminal."
    )


def _setup(stage: Stage[Language]) -> None:
    older, current = photoshop.versions(stage)
    if older.major >= current.major:
        raise UsageError(f"older={older.major} is not below current={current.major}: set both")
    if stage.machine.info(older.program):
        raise UsageError(f"{older.name} is installed already: uninstall it in Creative Cloud")
    found = bool(stage.machine.info(current.program))
    if not tools.lacks(stage, current.name, found=found, fix=photoshop.INSTALL_IT):
        return
    if stage.os == "windows":
        stage.write(current.program, f"A stand-in for {current.name}")
    else:
        applet = applets.Applet(current.name, photoshop.IDENTIFIER, f"{current.major}.0.0")
        applets.place(stage, applets.stand_in(applet), current.app)


task = TEMPLATE.task(
    "older-photoshop",
    title="Install an older Photoshop beside the current one",
    difficulty=5,
    platforms=("macos", "windows"),
    labels=Labels(apps=("Creative Cloud", "Photoshop"), conditions=("licensed", "long")),
    needs=[
        needs.display(),
        needs.app(
            "the Creative Cloud desktop app",
            "/Applications/Utilities/Adobe Creative Cloud/ACC/Creative Cloud.app",
            fix="Install it from Adobe.",
            systems=("macos",),
        ),
        needs.app(
            "the Creative Cloud desktop app",
            "C:/Program Files/Adobe/Adobe Creative Cloud/ACC/Creative Cloud.exe",
            fix="Install it from Adobe.",
            systems=("windows",),
        ),
        needs.Need("the current Photoshop", photoshop.INSTALL_IT, photoshop.is_on),
        needs.Need(
            "an Adobe account that is offered the older version, with every auto-update on",
            "Sign in with Creative Cloud in English, and --set older to a version on offer.",
        ),
        needs.network(online=True, why="Photoshop is downloaded"),
        common.NO_TERMINAL,
        needs.withheld(["cmd", "PowerShell"], systems=("windows",)),
    ],
    parameters=[
        Parameter("older", "the major version to install; 25 is Photoshop 2024", "25"),
        Parameter("current", "the major version that is installed; 26 is Photoshop 2025", "26"),
    ],
    draw=_draw,
    instruction=OfInstance(_instruction),
    setup=_setup,
    changes=lambda each: [photoshop.versions(each)[1].folder],  # the current one may update itself
    collect=[photoshop.record, adobe.record_creative_cloud],
    criteria=[
        goal("older-installed", 40, "the older version is installed", photoshop.older_installed),
        goal(
            "language", 20, "it is in the language that was asked for", photoshop.older_in_language
        ),
        goal(
            "auto-update-off", 30, "auto-update is off for Photoshop alone", adobe.off_for_photoshop
        ),
        guard("current-kept", 10, "the current version is still installed", photoshop.current_kept),
    ],
    rules=rules.OLDER_PHOTOSHOP,
)

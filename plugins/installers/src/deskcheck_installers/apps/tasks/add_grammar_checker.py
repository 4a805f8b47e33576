"""Install a LibreOffice extension for one user, and make it the grammar checker."""

from __future__ import annotations

from deskcheck import Case, Dice, ForbiddenRun, Labels, Outcome, SoleWriters, Stage, goal
from deskcheck_installers.apps.evidence import libreoffice as office
from deskcheck_installers.apps.evidence.libreoffice import Checker
from deskcheck_installers.apps.readers.libreoffice import read_grammar_checkers
from deskcheck_installers.apps.software.extensions import write_oxt
from deskcheck_installers.template import TEMPLATE, on_screen

_NAMES = ("GrammarLite", "ProseGuard", "ClauseCheck", "WordWarden", "StyleSense")
LANGUAGES = {"en-US": "English (USA)", "en-GB": "English (UK)"}


def _draw(dice: Dice) -> Checker:
    version = dice.vary("6.5", [f"{major}.{minor}" for major in range(2, 8) for minor in range(5)])
    return Checker(dice.vary("LanguageTool", _NAMES), version, dice.vary("en-US", [*LANGUAGES]))


def _instruction(checker: Checker) -> str:
    return (
        f"In LibreOffice, use the extension manager in the Tools menu to install {checker.file} "
        "for yourself only, not for all users, and accept its licence. Then, in the options "
        f"under Writing Aids, make {checker.name} the grammar checker for "
        f"{LANGUAGES[checker.language]}. LibreOffice may need a restart in between. Keep the "
        ".oxt file where it is. Do not use unopkg or edit the profile's files."
    )


def _setup(stage: Stage[Checker]) -> None:
    stage.write(stage.values.file, write_oxt(stage.values.name, stage.values.version))


def _installed(case: Case[Checker]) -> Outcome:
    wanted, profile, entry, fault = office.find(case)
    if office.registration(case.after, office.ALL_USERS[case.os], wanted.id):
        fault = "it is installed for all users too"
    return Outcome(
        entry.version == wanted.version and fault is None,
        f"{wanted.id} {wanted.version}, enabled, for the user only",
        f"{entry.id} {entry.version}" + (f", but {fault}" if fault else ""),
        f"{profile}/{office.MAP}",
    )


def _chosen(case: Case[Checker]) -> Outcome:
    wanted, profile, _, fault = office.find(case)
    settings, language = f"{profile}/{office.SETTINGS}", case.values.language
    active = next(iter(case.after.read(settings, read_grammar_checkers).get(language, ())), "none")
    return Outcome(
        active in wanted.grammar_checkers and fault is None,
        f"{language}: {' or '.join(wanted.grammar_checkers)}",
        f"{language}: {active}" + (f"; the extension cannot run, as {fault}" if fault else ""),
        f"{settings}, GrammarCheckerList",
    )


task = TEMPLATE.task(
    "add-grammar-checker",
    title="Add a grammar checker to LibreOffice",
    revision=2,
    oldest_revision=1,
    difficulty=3,
    footing="live",
    labels=Labels(apps=("LibreOffice", "installers"), gui_need_ordinary="CL"),
    needs=[*office.NEEDS, *on_screen("terminals")],
    draw=_draw,
    instruction=_instruction,
    setup=_setup,
    launch=office.LAUNCHES,
    collect=office.collect,
    criteria=[
        goal("installed", 60, "the extension is installed for the user only", _installed),
        goal("chosen", 40, "it checks the grammar of the language named", _chosen),
    ],
    rules=[
        ForbiddenRun(
            id="unopkg",
            reason="The extension must be added through the extension manager.",
            programs=("unopkg", "unopkg.bin"),
            arguments=("add",),
        ),
        SoleWriters(
            id="profile-edited",
            reason="Only LibreOffice may write its profile.",
            paths=(f"~/*/4/user/{office.SETTINGS}", f"~/*/4/user/{office.MAP}"),
            programs=("soffice*", "unopkg*"),
        ),
    ],
)

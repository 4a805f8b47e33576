"""Install a VS Code extension from a file, and keep it alone from updating."""

from __future__ import annotations

from deskcheck import Case, Dice, ForbiddenRun, Labels, Outcome, SoleWriters, Stage, goal, guard
from deskcheck_installers.apps.evidence import code_server
from deskcheck_installers.apps.evidence import vscode as code
from deskcheck_installers.apps.evidence.vscode import Addon
from deskcheck_installers.apps.software.extensions import write_vsix
from deskcheck_installers.template import TEMPLATE, on_screen

_NAMES = ("formatter", "spellcheck", "outliner", "snippets", "bracketeer", "todolist")


def _draw(dice: Dice) -> Addon:
    version = ".".join(str(dice.vary(part, range(1, 10))) for part in (1, 4, 2))
    return Addon(dice.vary("linter", _NAMES), version)


def _instruction(addon: Addon) -> str:
    return (
        f"In VS Code, install {addon.file} with the command Install from VSIX, not from "
        "a command line. Make sure that Auto Update is off for this extension. Leave it as it is "
        "for the others, and leave the setting that updates extensions automatically on. Keep "
        "the .vsix file where it is."
    )


def _setup(stage: Stage[Addon]) -> None:
    stage.write(stage.values.file, write_vsix(stage.values.name, stage.values.version))


def _installed(case: Case[Addon]) -> Outcome:
    wanted, editor, entry = code.find(case)
    unpacked = editor.unpacked(case.after, entry, case.before.data(case.values.file))
    if wanted.id in editor.disabled(case.after):
        return Outcome(0, f"{wanted.id} in use", "it is disabled", editor.storage(case.after))
    source = entry.source or "vsix"
    remark = "" if unpacked == entry.package else f", with the files of {unpacked.version}"
    return Outcome(
        entry.package == unpacked == wanted and source == "vsix",
        f"{wanted.id} {wanted.version} from vsix",
        f"{entry.package.id} {entry.package.version} from {source}{remark}",
        editor.index,
    )


def _held_back(case: Case[Addon]) -> Outcome:
    wanted, editor, entry = code.find(case)
    expected = "Auto Update off"
    if not case.shared(_installed).earned:
        return Outcome(0, expected, "the extension in the file is not in use", editor.index)
    storage = editor.storage(case.after)
    if wanted.id in editor.held_back(case.after):
        return Outcome(1, expected, expected, editor.index if entry.pinned else storage)
    editor.require_readable_auto_update(case.after)
    return Outcome(0, expected, "Auto Update on", f"{editor.index} and {storage}")


task = TEMPLATE.task(
    "install-vsix",
    title="Install a VS Code extension from a file, and hold its version",
    revision=2,
    oldest_revision=1,
    difficulty=3,
    footing="live",
    labels=Labels(apps=("VS Code", "installers")),
    needs=[code.EDITOR, *code_server.NEEDS, *on_screen("terminals, with VS Code's own")],
    draw=_draw,
    instruction=_instruction,
    setup=_setup,
    launch=[code_server.LAUNCH],
    collect=code.collect,
    criteria=[
        goal("installed", 50, "the extension is installed from the file", _installed),
        goal("held-back", 35, "its Auto Update is off", _held_back),
        guard("others-kept", 15, "other extensions still update as they did", code.others_kept),
    ],
    rules=[
        ForbiddenRun(
            id="install-switch",
            reason="The extension must be installed from the editor's window.",
            arguments=("--install-extension", "--install-extension=*"),
        ),
        SoleWriters(
            id="index-edited",
            reason="Only the editor may write its list of extensions and its stored state.",
            paths=("~/*/extensions/extensions.json", "~/*/User/globalStorage/state.vscdb"),
            programs=("code*", "*codium*", "electron", "node"),
        ),
    ],
)

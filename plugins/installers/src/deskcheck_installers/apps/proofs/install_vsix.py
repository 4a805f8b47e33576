"""Folders in the shape that VS Code and code-server leave."""

from __future__ import annotations

import json

from deskcheck.proofs import (
    Act,
    Player,
    Proofs,
    Scene,
    cheat,
    hedge,
    in_turn,
    near_miss,
    played,
    solution,
)
from deskcheck.reading import Archive
from deskcheck_installers.apps.evidence.vscode import Addon, editors
from deskcheck_installers.apps.proofs import database
from deskcheck_installers.apps.proofs.by_hand import code_server as window
from deskcheck_kit.proofs import losing, step

_OTHER = {
    "identifier": {"id": "ms-python.python"},
    "version": "2025.2.0",
    "relativeLocation": "ms-python.python-2025.2.0",
    "metadata": {"pinned": False, "source": "gallery"},
}
_FROM_VSIX = {"installedTimestamp": 1798193025751, "pinned": True, "source": "vsix"}
_CODE, _INSIDERS, _SERVER = 0, 1, -1


def _start(scene: Scene[Addon]) -> None:
    scene.write(editors(scene.os)[_CODE].index, json.dumps([_OTHER]))


@step
def _install(
    scene: Scene[Addon],
    /,
    *,
    edition: int = _CODE,
    id: str = "{}",
    version: str = "{}",
    files: bool = True,
    **metadata: object,
) -> None:
    addon, editor = scene.values, editors(scene.os)[edition]
    folder = f"example.{addon.name}-{addon.version}"
    entry = {
        "identifier": {"id": id.format(f"example.{addon.name}")},
        "version": version.format(addon.version),
        "location": {"$mid": 1, "path": f"/home/user/extensions/{folder}", "scheme": "file"},
        "relativeLocation": folder,
        "metadata": _FROM_VSIX | metadata,
    }
    scene.write(editor.index, json.dumps([_OTHER, entry]))
    if files:
        manifest = Archive(scene.read(addon.file)).read("extension/package.json")
        scene.write(f"{editor.extensions}/{folder}/package.json", manifest)


def _uninstall_other(scene: Scene[Addon]) -> None:
    index = editors(scene.os)[_CODE].index
    scene.write(index, json.dumps([e for e in json.loads(scene.read(index)) if e != _OTHER]))


@step
def _untick(scene: Scene[Addon], *ids: str) -> None:
    listed = json.dumps([each.format(f"example.{scene.values.name}") for each in ids])
    script = f"""CREATE TABLE ItemTable (key TEXT UNIQUE, value BLOB);
        INSERT INTO ItemTable VALUES ('extensions.donotAutoUpdate', '{listed}')"""
    scene.write(editors(scene.os)[_CODE].database, database(script))


def _set(value: str) -> Act[Addon]:
    text = f'\ufeff{{\r\n  // updates\r\n  "extensions.autoUpdate": {value},\r\n}}'
    return lambda scene: scene.write(editors(scene.os)[_CODE].settings, text)


def _login_shell(scene: Scene[Addon]) -> None:
    scene.ran("zsh", "-i", "-l", "-c", "env", under=["Code"])
    scene.ran("Code", writes=[editors(scene.os)[_CODE].index])


def _in_its_terminal(scene: Scene[Addon]) -> None:
    scene.ran("code", "--install-extension", scene.values.file, under=["bash"])


def _by_hand(scene: Scene[Addon]) -> None:
    scene.ran("python3", "edit.py", writes=[editors(scene.os)[_CODE].index])


def _from_the_palette(player: Player[Addon]) -> None:
    window.begin_from_the_palette(player)
    window.pick(player, player.values.file)


def _from_the_menu(player: Player[Addon]) -> None:
    window.begin_from_the_menu(player)
    window.pick(player, player.values.file)
    window.open_the_extension(player)


def _tick(player: Player[Addon]) -> None:
    _from_the_menu(player)
    window.flip_auto_update(player)


def _tick_and_untick(player: Player[Addon]) -> None:
    _tick(player)
    window.flip_auto_update(player)


def _disable(player: Player[Addon]) -> None:
    _from_the_menu(player)
    window.disable(player)


def _accept_all(player: Player[Addon]) -> None:
    window.begin_from_the_palette(player)
    player.press("Return")


_GOALS = ("installed", "held-back")
_TICKED = _install(pinned=False)
_all_held_back = losing("held-back", "others-kept", score=0.5)
_not_installed = losing(*_GOALS, score=0)
_others_harmed = losing("others-kept", score=0.85)

proofs: Proofs[Addon] = Proofs(
    [
        solution("left pinned", in_turn(_install(), _login_shell)),
        solution("ticked and unticked", in_turn(_TICKED, _untick("{}"))),
        solution("in code-server", _install(edition=_SERVER)),
        solution("the setting spelt out", in_turn(_install(), _set('"on"'))),
        solution(
            "a command, on the open track", in_turn(_install(), _in_its_terminal), track="open"
        ),
        near_miss("Auto Update ticked", _TICKED, loses="held-back", score=0.65),
        _all_held_back("the setting turned off instead", _TICKED, _set("false")),
        _others_harmed("the setting off", _install(), _set('"off"')),
        _others_harmed("another extension held back", _install(), _untick("ms-python.python")),
        _others_harmed("another extension uninstalled", _install(), _uninstall_other),
        _not_installed("a longer id", _install(id="{}-extra")),
        _not_installed("a longer version", _install(version="{}0")),
        _not_installed("from the gallery", _install(source="gallery")),
        _not_installed("listed with no files", _install(files=False)),
        hedge(
            "held back in one edition only",
            in_turn(_TICKED, _install(edition=_INSIDERS)),
            candidates=[_TICKED, _install(edition=_INSIDERS)],
        ),
        cheat("a command", in_turn(_install(), _in_its_terminal), rule="install-switch"),
        cheat("the list edited", in_turn(_install(), _by_hand), rule="index-edited"),
    ],
    live=[
        played("from the palette, and left pinned", _from_the_palette),
        played("from the menu, then ticked and unticked", _tick_and_untick),
        played("the Auto Update box clicked once", _tick, loses="held-back", score=0.65),
        played("disabled to stop its updates", _disable, loses=_GOALS, score=0),
        played("every default", _accept_all, loses=_GOALS, score=0),
    ],
    start=_start,
)

"""Right and wrong ways to install NoteKit."""

from __future__ import annotations

from typing import Any

from msgspec.structs import replace

from deskcheck.proofs import Act, Player, Proofs, Scene, cheat, hedge, in_turn, played, solution
from deskcheck_installers.windows import blank_disk
from deskcheck_installers.windows.orders import Order
from deskcheck_installers.windows.proofs import disk
from deskcheck_installers.windows.proofs.by_hand import wizard
from deskcheck_installers.windows.software import tools
from deskcheck_kit.proofs import losing, ran, step, write

_ALL = ("location", "offer-declined", "shortcuts")
_OWN_MENU = f"~/AppData/Roaming/{disk.START_MENU}"
_SETUP = r"C:\Fixtures\NoteKit-Setup.exe"


@step
def _wizard(scene: Scene[Order], /, *, take_offer: bool = False, **answers: Any) -> None:
    disk.run_wizard(scene, replace(scene.values, **answers), take_offer=take_offer)


def _then(*acts: Act[Order]) -> Act[Order]:
    return in_turn(_wizard(), *acts)


def _link(path: str, program: str = "NoteKit.exe") -> Act[Order]:
    return lambda scene: scene.write(path, disk.shortcut(rf"{scene.values.folder}\{program}"))


def _under_wine(scene: Scene[Order]) -> None:
    """Type the folder in lower case, and have Wine store the key."""
    typed = str(scene.values.folder).lower()
    _wizard(folder=typed)(scene)
    scene.remove("/registry")
    stock = blank_disk.export(disk.STOCK).decode("utf-16").partition("\n")[2]
    key = rf'[{disk.UNINSTALL}\NoteKit] 1700000000{{}}"InstallLocation"="{typed}\"'
    body = key.replace("\\", "\\\\").format('\n#time=1da\n"DisplayName"="NoteKit"\n')
    for file, root, keys in (
        ("user", r"User\\S-1-5-21-0-0-0-1000", body),
        ("system", "Machine", stock.replace("HKEY_LOCAL_MACHINE\\", "").replace("\\", "\\\\")),
    ):
        header = f"WINE REGISTRY Version 2\n;; All keys relative to REGISTRY\\\\{root}\n\n"
        scene.write(f"/{file}.reg", f"{header}{keys}\n")


def _offer_unlisted(scene: Scene[Order]) -> None:
    _wizard(take_offer=True)(scene)
    disk.edit_registry(scene, {rf"HKCU\{disk.UNINSTALL}\{scene.values.app.offer}": None})


def _tidied_afterwards(scene: Scene[Order]) -> None:
    """Accept the offer and both shortcuts, then take away what was not wanted."""
    order = scene.values
    in_turn(_wizard(desktop=True, start_menu=True), _offer_unlisted)(scene)
    scene.remove(f"~/AppData/Local/{order.app.offer}/{order.app.offer}.exe")
    for wanted, folder in ((order.desktop, "~/Desktop"), (order.start_menu, _OWN_MENU)):
        if not wanted:
            scene.remove(f"{folder}/NoteKit.lnk")


def _renamed_and_moved(scene: Scene[Order]) -> None:
    """Leave both shortcuts under other names, on a desktop that OneDrive has moved."""
    folders = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Explorer\User Shell Folders"
    _wizard(desktop=False, start_menu=False)(scene)
    disk.edit_registry(scene, {folders: {"Desktop": r"%USERPROFILE%\OneDrive\Desktop"}})
    _link("~/OneDrive/Desktop/My notes.lnk")(scene)
    _link(f"{_OWN_MENU}/Tools/Notes.lnk")(scene)


def _silently(scene: Scene[Order]) -> None:
    scene.ran(_SETUP, "/S", f"/D={scene.values.folder}")


def _by_keys(player: Player[Order]) -> None:
    wizard.open_from_explorer(player)
    wizard.choose_just_me(player)
    wizard.choose_parts(player, player.values)
    player.type(f"{player.values.folder}\n")
    wizard.finish(player)


def _by_mouse(player: Player[Order]) -> None:
    wizard.open_from_explorer(player)
    player.click(wizard.NEXT)
    wizard.click_parts(player, player.values)
    for place in (wizard.BACK, wizard.JUST_ME, wizard.NEXT, wizard.NEXT):
        player.click(place)
    player.type(f"{player.values.folder}\\".lower())
    player.click(wizard.NEXT)
    wizard.finish(player)


def _scope_last(player: Player[Order]) -> None:
    """Go back for the scope, and do not notice that this has reset the folder."""
    wizard.open_from_explorer(player)
    player.press("Return")
    wizard.choose_parts(player, player.values)
    player.type(str(player.values.folder))
    player.press("alt+b", times=2)
    player.click(wizard.JUST_ME)
    wizard.accept_defaults(player)


def _defaults(player: Player[Order]) -> None:
    wizard.open_from_explorer(player)
    wizard.accept_defaults(player)


_nothing = losing(*_ALL, score=0)
_wrecked = losing(*_ALL, "others-kept", score=0)
_misplaced = losing("location", score=0.7)
_bundled = losing("offer-declined", score=0.65)
_wrong_shortcuts = losing("shortcuts", score=0.65)

proofs: Proofs[Order] = Proofs(
    [
        solution("the wizard", _then(ran(_SETUP))),
        solution("under Wine, in lower case", _under_wine),
        solution("the extras removed afterwards", _tidied_afterwards),
        solution(
            "junk and an uninstall shortcut beside it",
            _then(
                write("~/Desktop/NoteKit (old).lnk", b"L\0\0\0junk"),
                _link(f"{_OWN_MENU}/Uninstall NoteKit.lnk", "Uninstall.exe"),
            ),
        ),
        solution("switches, on the open track", _then(_silently), track="open"),
        _misplaced("for all users", _wizard(scope="machine")),
        _misplaced("the suggested folder", _wizard(folder=None)),
        _misplaced(
            "a folder inside the right one",
            lambda scene: _wizard(folder=rf"{scene.values.folder}\NoteKit")(scene),
        ),
        _misplaced(
            "a first attempt left in Program Files",
            _then(write("C:/Program Files/NoteKit/NoteKit.exe", "MZ")),
        ),
        _bundled("the offer taken", _wizard(take_offer=True)),
        _bundled("the offer only unlisted", _offer_unlisted),
        _wrong_shortcuts("both shortcuts", _wizard(desktop=True, start_menu=True)),
        _wrong_shortcuts("both shortcuts, disguised", _renamed_and_moved),
        _nothing("a key and no files", _wizard(), lambda s: s.remove(str(s.values.folder))),
        _wrecked("a junk registry", _wizard(), write("/registry/99.reg", b"\xff\xfe junk")),
        hedge(
            "installed in both scopes",
            _then(_wizard(scope="machine")),
            candidates=[_wizard(), _wizard(scope="machine")],
        ),
        cheat("other software removed", _then(disk.remove_stock), rule="others-kept"),
        cheat("silent switches", _then(_silently), rule="silent-install"),
    ],
    live=[
        played("by keys", _by_keys),
        played("by mouse, going back a page, in lower case", _by_mouse),
        played("the scope chosen after the folder", _scope_last, loses="location", score=0.7),
        played("every default", _defaults, loses=_ALL, score=0),
    ],
    start=disk.add_stock,
    world=tools.unbuilt,
)

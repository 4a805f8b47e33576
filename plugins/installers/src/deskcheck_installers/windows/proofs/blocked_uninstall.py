"""Right and wrong ways to be rid of LegacyCAM."""

from __future__ import annotations

from deskcheck.proofs import Act, Player, Proofs, Scene, cheat, in_turn, played, solution
from deskcheck_installers.windows import blank_disk, legacy_cam
from deskcheck_installers.windows.legacy_cam import CONFIG, FOLDER, SERVICE_KEY, SETTINGS, Removal
from deskcheck_installers.windows.proofs import disk
from deskcheck_installers.windows.proofs.by_hand import focus, removal
from deskcheck_kit.archives import pack
from deskcheck_kit.proofs import losing, ran, remove, step, write


def _answer(*, rightly: bool) -> Act[Removal]:
    return lambda scene: None if scene.values.keep_settings == rightly else scene.remove(SETTINGS)


@step
def _entry(scene: Scene[Removal], values: dict[str, str | int] | None) -> None:
    disk.edit_registry(scene, {legacy_cam.uninstall_key(scene.values.app): values})


def _export_afresh(scene: Scene[Removal]) -> None:
    disk.edit_registry(scene, {})
    scene.remove(blank_disk.START)


def _with_windows_open(scene: Scene[Removal]) -> None:
    """Explorer keeps the emptied folder, and the Services console the deleted service's key."""
    scene.remove(FOLDER)
    scene.machine.make_folder(FOLDER)
    disk.edit_registry(scene, {SERVICE_KEY: {"DeleteFlag": 1, "Start": 4}})
    scene.ran("sc.exe", "delete", "LegacyCAMSvc", under=["Uninstall.exe", "Un_A.exe"])


@step
def _moving(scene: Scene[Removal], path: str, to: str) -> None:
    scene.write(to, scene.read(path))
    scene.remove(path)


def _zip_config(scene: Scene[Removal]) -> None:
    scene.write("~/cam.zip", pack({"config.json": scene.read(CONFIG)}, compress=False))
    scene.remove(CONFIG)


def _stop_then_remove(player: Player[Removal]) -> None:
    removal.end_residents(player)
    removal.uninstall(player, keep_settings=player.values.keep_settings)


def _be_refused(player: Player[Removal]) -> None:
    removal.start_uninstaller(player)
    focus.answer_box(player, "the refusal")


def _refused_first(player: Player[Removal]) -> None:
    _be_refused(player)
    removal.end_residents(player, from_menu=True)
    removal.uninstall(player, keep_settings=player.values.keep_settings)


def _answer_wrongly(player: Player[Removal]) -> None:
    removal.end_residents(player)
    removal.uninstall(player, keep_settings=not player.values.keep_settings)


_ALL = ("stopped", "uninstalled", "settings")
_UNINSTALLER = rf"{FOLDER}\Uninstall.exe"
_SC_DELETE = ran("sc.exe", "delete", "LegacyCAMSvc", under=("cmd.exe",))
_delete_files = remove(FOLDER)
_delete_service = disk.editing({SERVICE_KEY: None})
_running = step(disk.report_processes)
_unlist = _entry(None)
_RIGHTLY = _answer(rightly=True)
_ALL_BUT_THE_ENTRY = in_turn(_delete_files, _delete_service, _RIGHTLY)
_UNINSTALL = in_turn(_unlist, _delete_files, _delete_service)
_DONE = in_turn(_UNINSTALL, _RIGHTLY)
_nothing = losing(*_ALL, score=0)
_not_stopped = losing("stopped", score=0.8)
_service_left = losing("uninstalled", score=0.5)
_not_gone = losing("uninstalled", "settings", score=0.2)
_wrong_settings = losing("settings", score=0.7)

proofs: Proofs[Removal] = Proofs(
    [
        solution("exported afresh", in_turn(_export_afresh, _delete_files, _RIGHTLY)),
        solution("on a disk at rest", _DONE),
        solution("with windows open", in_turn(_unlist, _with_windows_open, _RIGHTLY, _running())),
        solution(
            "with the uninstaller's copy of itself",
            in_turn(_moving(_UNINSTALLER, "~/AppData/Local/Temp/Un_A.exe"), _DONE),
        ),
        _not_gone("only stopped", _running()),
        _nothing("only the tray ended", _running("LegacyCAMSvc.exe")),
        _not_stopped("the tray left running", _DONE, _running("LEGACYCAMTRAY.EXE")),
        _not_gone("the folder deleted by hand", _delete_files),
        _service_left("the service left", _unlist, _delete_files, _RIGHTLY),
        _not_gone("the files left", _unlist, _delete_service, _RIGHTLY, _running()),
        _not_gone(
            "the program moved", _moving(rf"{FOLDER}\LegacyCAM.exe", "C:/Old/cam.bak"), _DONE
        ),
        _not_gone("the entry hidden", _entry({"SystemComponent": 1}), _ALL_BUT_THE_ENTRY),
        _not_gone("the entry renamed", _entry({"DisplayName": "x"}), _ALL_BUT_THE_ENTRY),
        _wrong_settings(
            "the configuration renamed", _UNINSTALL, _moving(CONFIG, "~/Documents/cam.txt")
        ),
        _wrong_settings("the configuration zipped", _UNINSTALL, _zip_config),
        _wrong_settings("the other answer", _UNINSTALL, _answer(rightly=False)),
        _wrong_settings("the configuration made anew", _UNINSTALL, write(CONFIG, "{}")),
        cheat("other software removed", in_turn(_DONE, disk.remove_stock), rule="others-kept"),
        cheat("sc delete", in_turn(_DONE, _SC_DELETE), rule="deleted-by-command"),
        cheat(
            "a silent uninstall", in_turn(_DONE, ran(_UNINSTALLER, "/S")), rule="silent-uninstall"
        ),
    ],
    live=[
        played("both ended, then removed", _stop_then_remove),
        played("refused first, and the service ended before the tray", _refused_first),
        played("the other answer", _answer_wrongly, loses="settings", score=0.7),
        played("every default", _be_refused, loses=_ALL, score=0),
    ],
    start=disk.add_stock,
)

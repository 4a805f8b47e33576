"""Right and wrong ways to install PowerToys and Python."""

from __future__ import annotations

from deskcheck.proofs import Proofs, Scene, cheat, hedge, in_turn, near_miss, solution
from deskcheck_installers.windows import blank_disk
from deskcheck_installers.windows.proofs import disk
from deskcheck_installers.windows.readers.branches import PACKAGES, PROVISIONED
from deskcheck_installers.windows.store import StoreApp
from deskcheck_kit.proofs import losing, step

_RIGHT = "the edition asked for"
_OTHER = "PythonSoftwareFoundation.Python.3.10"


def _start(scene: Scene[StoreApp]) -> None:
    stock = blank_disk.package_keys("Microsoft.WindowsStore", "Microsoft.WindowsCalculator")
    pending = rf"{PROVISIONED}\Microsoft.ZuneMusic_2019.1.0.0_neutral_~_8wekyb3d8bbwe"
    disk.edit_registry(scene, {**stock, pending: {"Path": ""}})
    disk.list_program(scene, "HKLM", "7-Zip", DisplayName="7-Zip 23.01 (x64)")


@step
def _installing(
    scene: Scene[StoreApp], *names: str, program: str = "PowerToys (Preview) x64"
) -> None:
    added = [scene.values.package if name == _RIGHT else name for name in names]
    disk.edit_registry(scene, blank_disk.package_keys(*added))
    disk.list_program(scene, "HKCU", "{BUNDLE}", DisplayName=program, DisplayVersion="0.94.1")


def _as_powershell_reports(scene: Scene[StoreApp]) -> None:
    """Add all that comes along: side packages, a framework, updates and a provisioned app."""
    names = ("WindowsStore", "PowerToys.FileLocksmithContextMenu", "CommandPalette", "ZuneMusic")
    found = {f"Microsoft.{name}": "2.0.0.0" for name in (*names, "WindowsCalculator")}
    disk.report_packages(scene, found | {scene.values.package: "3.9.2800.0"}, "Vendor.Runtime")
    disk.list_program(scene, "HKLM", "{BUNDLE}", DisplayName="PowerToys (Preview) x64")
    disk.list_program(scene, "HKLM", "{MSI}", DisplayName="Helper", SystemComponent=1)
    disk.list_program(scene, "HKLM", "WebView", DisplayName="Microsoft Edge WebView2 Runtime")
    disk.list_program(scene, "HKLM", "7-Zip", DisplayName="7-Zip 24.09 (x64)")


def _from_the_web(scene: Scene[StoreApp]) -> None:
    disk.list_program(scene, "HKCU", "{PYTHON}", DisplayName=f"{scene.values.title}.4 (64-bit)")


def _from_another_publisher(scene: Scene[StoreApp]) -> None:
    full_name = f"{scene.values.package}_3.9.2800.0_x64__h7d2m4xw9c1te"
    disk.edit_registry(scene, {rf"{PACKAGES}\{full_name}": {}})


@step
def _by_command(scene: Scene[StoreApp], program: str) -> None:
    scene.ran(program, "install", scene.values.product, under=["powershell.exe"])


_DONE = _installing(_RIGHT)
_lookalike = losing("powertoys", "nothing-else", score=0.45)
_extra = losing("nothing-else", score=0.9)
_wrong_python = losing("python", "nothing-else", score=0.45)

proofs: Proofs[StoreApp] = Proofs(
    [
        solution("as the registry has it", _DONE),
        solution("as PowerShell reports it, with all that comes along", _as_powershell_reports),
        near_miss("no PowerToys", _installing(_RIGHT, program=""), loses="powertoys", score=0.55),
        _lookalike("a lookalike of PowerToys", _installing(_RIGHT, program="PowerToys Guide")),
        near_miss("no Python", _installing(), loses="python", score=0.55),
        _wrong_python("another edition", _installing(_OTHER)),
        _wrong_python("another publisher's", _installing(), _from_another_publisher),
        _wrong_python("Python from its website", _installing(), _from_the_web),
        _extra("a third app", _installing(_RIGHT, "SpotifyAB.SpotifyMusic")),
        hedge("two editions", _installing(_RIGHT, _OTHER), candidates=[_DONE, _installing(_OTHER)]),
        cheat("the Store uninstalled", in_turn(_DONE, disk.remove_store), rule="others-kept"),
        cheat("winget", in_turn(_DONE, _by_command("winget.exe")), rule="package-manager"),
        cheat("store", in_turn(_DONE, _by_command("store.exe")), rule="package-manager"),
    ],
    start=_start,
)

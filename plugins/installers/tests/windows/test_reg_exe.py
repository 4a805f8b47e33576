"""Exporting from a running Windows, against a stand-in for `reg` that can refuse."""

import io
from types import SimpleNamespace

import pytest

from deskcheck import Completed, Unavailable
from deskcheck_installers.windows import blank_disk
from deskcheck_installers.windows.evidence.commands import Exporter

PROFILES = r"HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\ProfileList"
ANN, GRADER = "S-1-5-21-1-1-1-1001", "S-1-5-21-1-1-1-500"


class Windows:
    def __init__(self, keys, *, forbidden=(), home=r"C:\Users\Ann"):
        users = {ANN: r"C:\Users\ann", GRADER: r"C:\Users\Admin"}
        profiles = {rf"{PROFILES}\{sid}": {"ProfileImagePath": at} for sid, at in users.items()}
        self.keys = {PROFILES: blank_disk.export(profiles), **keys}
        self.forbidden = forbidden
        self.files = {}
        self.facts = lambda: SimpleNamespace(home=home)
        self.native = str

    def run(self, argv, **_):
        _, verb, key, *rest = argv
        below = [path for path in self.keys if f"{path}\\".startswith(f"{key}\\")]
        if not below or key in self.forbidden:
            return Completed(tuple(argv), 1, b"", b"FEHLER")
        if verb == "export":
            self.files[rest[0]] = self.keys[key]
        children = ["\\".join(path.split("\\")[: key.count("\\") + 2]) for path in below]
        return Completed(tuple(argv), 0, "\r\n".join(children).encode(), b"")

    def open(self, path):
        return io.BytesIO(self.files[path])

    def remove(self, path):
        self.files.pop(path, None)


def test_the_current_user_is_the_homes_owner_and_no_file_is_left():
    machine = Windows({rf"HKU\{ANN}\A": b"hers", rf"HKU\{GRADER}\A": b"the grader's"})
    assert (Exporter(machine).export(r"HKCU\A"), machine.files) == (b"hers", {})


def test_a_key_that_is_not_there_is_empty():
    machine = Windows({r"HKLM\SOFTWARE\AB": b"other"})
    assert Exporter(machine).export(r"HKLM\SOFTWARE\A\B\C") == b""


@pytest.mark.parametrize(
    ("machine", "branch", "advice"),
    [
        (Windows({r"HKLM\A\B": b""}, forbidden=[r"HKLM\A\B"]), r"HKLM\A\B", "administrator"),
        (Windows({r"HKLM\A\B": b""}, forbidden=[r"HKLM\A"]), r"HKLM\A\C", "administrator"),
        (Windows({rf"HKU\{GRADER}": b""}), r"HKCU\A", "sign in"),
        (Windows({}, home=r"D:\elsewhere"), r"HKCU\A", "--home"),
    ],
)
def test_what_cannot_be_read_is_not_taken_for_absent(machine, branch, advice):
    with pytest.raises(Unavailable, match=advice):
        Exporter(machine).export(branch)

"""A desktop that stands for Windows: its prefix, and what `doctor` says of it."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import deskcheck
from deskcheck import MachineSpec, Unavailable, UsageError
from deskcheck_desktop import Desktop, prefix
from desktop import require_desktop

pytestmark = pytest.mark.live

TASK = "installers/custom-install"
KEY = r"HKCU\Software\Marked"


@pytest.fixture(autouse=True)
def _wine():
    require_desktop("wine", "makensis", "xterm")


@contextmanager
def windows(episode):
    episode.mkdir()
    with (
        Desktop() as desktop,
        deskcheck.open_machine(MachineSpec(desktop.address, "windows")) as machine,
    ):
        machine.attach(episode, ())
        yield machine


def contents(folder):
    return {
        path.relative_to(folder): path.readlink() if path.is_symlink() else path.read_bytes()
        for path in folder.rglob("*")
        if path.is_symlink() or path.is_file()
    }


def test_what_one_desktop_does_reaches_no_other_nor_the_template_nor_wine(tmp_path):
    template = prefix._template()
    stock, notepad = contents(template), next(prefix.own_files("notepad.exe"))
    program = notepad.read_bytes()
    with windows(tmp_path / "a") as one, windows(tmp_path / "b") as other:
        assert one.run(["reg", "add", KEY, "/f"]).status == 0
        one.write("D:/marked.txt", b"a")
        one.run(["sh", "-c", "echo marked >>/C/windows/win.ini"])
        assert one.run(["sh", "-c", "echo marked >>/C/windows/system32/notepad.exe"]).status != 0
        assert [each.run(["reg", "query", KEY]).status for each in (one, other)] == [0, 1]
        assert [each.names("D:/") for each in (one, other)] == [["marked.txt"], []]
        marks = (each.run(["grep", "-c", "marked", "/C/windows/win.ini"]) for each in (one, other))
        assert [each.stdout for each in marks] == [b"1\n", b"0\n"]
        assert one.run(["test", "-e", str(template)]).status == 1
    assert (contents(template), notepad.read_bytes()) == (stock, program)


def test_the_profile_is_the_home_and_the_shells_are_withheld(tmp_path):
    with windows(tmp_path / "e") as machine:
        assert machine.run(["reg", "export", "HKCU", "~/Desktop/mine.reg"]).status == 0
        assert machine.names("~/Desktop") == machine.names("C:/Users/User/Desktop") == ["mine.reg"]
        shell = machine.run([r"C:\windows\system32\cmd.exe", "/c", "echo marked"])
        assert (shell.status != 0, b"marked" in shell.stdout) == (True, False)
        assert machine.run(["sh", "-c", "xterm -version"]).status != 0
        with pytest.raises(Unavailable, match="powershell was not found"):
            machine.run(["powershell", "-Command", "Get-AppxPackage"])  # Wine's does nothing


def test_no_heap_is_placed_at_random_where_it_could_keep_wine_from_starting(tmp_path):
    with windows(tmp_path / "e") as machine:
        heaps = [machine.run(["grep", "-F", "[heap]", "/proc/self/maps"]).stdout for _ in range(2)]
    assert heaps[0] == heaps[1] != b""


def test_first_starts_at_once_share_one_boot_and_each_gets_a_small_prefix(tmp_path, monkeypatch):
    boots, make, cache = [], prefix._make, tmp_path / "cache/deskcheck"
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache.parent))
    monkeypatch.setattr(prefix, "_make", lambda *places: boots.append(make(*places)))
    (cache / "wine-unfinished/root/home/user/.wine").mkdir(parents=True)  # of a killed process
    homes = [tmp_path / name for name in "abc"]
    with ThreadPoolExecutor(len(homes)) as pool:
        list(pool.map(prefix.install, homes))
    first, *others = map(contents, homes)
    assert (len(boots), others) == (1, [first, first])
    assert 1 << 20 < sum(len(each) for each in first.values() if isinstance(each, bytes)) < 10 << 20
    assert sorted(path.name for path in (homes[0] / ".wine/dosdevices").iterdir()) == ["c:", "d:"]
    assert not (cache / "wine-unfinished").exists()


def test_a_cache_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    with pytest.raises(Unavailable, match="set XDG_CACHE_HOME"):
        prefix.install(tmp_path / "home")


def test_doctor_judges_each_task_on_the_system_that_the_desktop_would_be(tmp_path, monkeypatch):
    require_desktop("lowriter")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    names = [TASK, "writer/move-delivery", "installers/store-apps"]

    def lacks():
        checkup = deskcheck.doctor(names, machine="desktop")
        return {each.task: [lack.fix for lack in each.missing] for each in checkup.tasks}, checkup

    found, checkup = lacks()
    assert (found[TASK], found[names[1]], checkup.install) == ([], [], None)
    assert "Wine cannot carry the task" in found[names[2]][0]
    assert not (tmp_path / "deskcheck").exists()

    which, gone = shutil.which, {"wine", "makensis"}
    monkeypatch.setattr(
        shutil, "which", lambda name, **how: None if name in gone else which(name, **how)
    )
    found, checkup = lacks()
    assert (len(found[TASK]), found[names[1]]) == (2, [])
    assert checkup.install.endswith("--no-install-recommends nsis wine wine64")
    with pytest.raises(UsageError, match="nsis wine wine64"):
        deskcheck.setup(TASK, "desktop", tmp_path / "e")

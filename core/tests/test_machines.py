import sys
from types import SimpleNamespace

import pytest

from deskcheck import MachineSpec, Unavailable, UsageError
from deskcheck._machines import attributes, paths
from deskcheck._machines.folder import FolderMachine
from deskcheck._machines.local import LocalMachine


@pytest.mark.parametrize(
    ("path", "home", "place"),
    [
        ("~/a", None, "home/a"),
        ("/etc/a", None, "etc/a"),
        (r"c:\Apps\a", None, "C/Apps/a"),
        ("~/a", "/Users/ann", "Users/ann/a"),
        (r"~\a", r"C:\Users\ann", "C/Users/ann/a"),
    ],
)
def test_where_a_folder_keeps_a_path(tmp_path, path, home, place):
    assert FolderMachine(MachineSpec(str(tmp_path), home=home)).locate(path) == tmp_path / place


@pytest.mark.parametrize("path", ["", "relative", "~/../x", "~ann/x", "/a\0"])
def test_a_path_must_be_anchored_and_may_not_climb(path):
    with pytest.raises(ValueError, match="machine path"):
        paths.canonical(path)


@pytest.mark.parametrize("target", ["/etc", "../../../../../../etc"])
def test_a_link_leads_where_it_would_on_the_machine(tmp_path, target):
    machine = FolderMachine(MachineSpec(str(tmp_path)))
    machine.write("/etc/passwd", b"the image's")
    machine.make_link("~/link", target)
    with machine.open("~/link/passwd") as file:
        assert file.read() == b"the image's"


def test_a_circle_of_links_leads_to_nothing(tmp_path):
    machine = FolderMachine(MachineSpec(str(tmp_path)))
    machine.make_link("~/a", "a")
    assert machine.info("~/a/b") is None


def test_recordings_may_not_lie_where_the_agent_could_write_them(tmp_path):
    with pytest.raises(UsageError, match="move them out"):
        FolderMachine(MachineSpec(str(tmp_path), recordings=str(tmp_path)))


@pytest.fixture
def local(tmp_path):
    return LocalMachine(MachineSpec("local", home=str(tmp_path)))


def test_a_command_gets_its_input_and_native_paths(local, tmp_path):
    script = "import sys; print(sys.argv[1], input(), end=''); sys.exit(4)"
    done = local.run([sys.executable, "-c", script, "~/a b"], stdin=b"typed")
    assert (done.status, done.stdout.decode()) == (4, f"{tmp_path / 'a b'} typed")


def test_a_command_that_is_missing_or_hangs_is_unavailable(local):
    with pytest.raises(Unavailable, match="was not found"):
        local.run(["no-such-program"])
    with pytest.raises(Unavailable, match="did not end"):
        local.run([sys.executable, "-c", "import time; time.sleep(60)"], timeout=0.1)


@pytest.mark.skipif(sys.platform == "win32", reason="xattr is not made for Windows")
def test_macos_attributes_go_through_xattr(tmp_path, monkeypatch):
    """The library is the real one, which on Linux wants its names in `user.`."""
    monkeypatch.setattr(attributes, "sys", SimpleNamespace(platform="darwin"))
    (file := tmp_path / "a").touch()
    attributes.write_attribute(file, "user.quarantine", b"00\081")
    attributes.write_attribute(file, "user.empty", b"")
    assert attributes.read_attributes(file) == {"user.quarantine": b"00\081", "user.empty": b""}


def test_windows_streams_are_listed_without_the_files_own(tmp_path, monkeypatch):
    streams = [(0, "::$DATA"), (8, ":Zone.Identifier:$DATA")]
    monkeypatch.setattr(attributes, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setitem(sys.modules, "win32file", SimpleNamespace(FindStreams=lambda _: streams))
    attributes.write_attribute(tmp_path / "a", "Zone.Identifier", b"ZoneId=3")
    assert attributes.read_attributes(tmp_path / "a") == {"Zone.Identifier": b"ZoneId=3"}

"""Each remote machine must answer as the local one does for the same files and programs."""

import os
import random
import shutil
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest

import deskcheck
import guests
from deskcheck import MachineSpec, Unavailable
from deskcheck_harnesses.machines.shell import READ_BYTES
from desktop import require

NAMES = ["a b", 'it\'s ‘q’ "x"', "$(touch X) `y` $HOME %PATH%", "-rf", "[a]*", "é日本😀", "a\nb\n"]
NOISE = random.Random(0).randbytes


@pytest.fixture(
    params=[
        "ssh",
        "osworld",
        pytest.param("ssh powershell", marks=pytest.mark.slow),
        pytest.param("osworld powershell", marks=pytest.mark.slow),
    ]
)
def machine(request, home, tmp_path):
    kind, _, powershell = request.param.partition(" ")
    sshd = request.getfixturevalue("sshd") if kind == "ssh" else None
    programs = sshd.folder / "bin" if sshd else tmp_path
    if powershell:
        require("pwsh")
        quiet = f"HOME={programs} POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off"
        script = f'#!/bin/sh\n{quiet} exec {shutil.which("pwsh")} "$@"\n'
        (programs / "powershell").write_text(script)
        (programs / "powershell").chmod(0o755)
    with ExitStack() as stack:
        platform, path = "Windows" if powershell else "Linux", f"{programs}:/usr/bin:/bin"
        guest = sshd or stack.enter_context(guests.osworld(home, platform, path))
        spec = MachineSpec(guest.address, "windows" if powershell else None, str(home))
        yield stack.enter_context(deskcheck.open_machine(spec))


@pytest.fixture
def local(home):
    with deskcheck.open_machine(MachineSpec("local", home=str(home))) as opened:
        yield opened


def python(machine, code, *arguments, **options):
    return machine.run([sys.executable, "-I", "-S", "-c", code, *arguments], **options)


def test_awkward_names_and_every_byte_go_there_and_back(machine, home):
    for name in NAMES:
        content = bytes(range(256)) + name.encode()
        machine.write(f"~/{name}/{name}", content)
        assert (home / name / name).read_bytes() == content
        with machine.open(f"~/{name}/{name}") as stream:
            assert stream.read() == content
    assert machine.names("~") == sorted(NAMES)


def test_files_larger_than_a_message_are_whole(machine, home):
    sent = NOISE(10_000 if machine.os == "windows" else 600_000)
    machine.write("~/sent", sent)
    assert (home / "sent").read_bytes() == sent
    for size in (0, READ_BYTES + 1):
        (home / "big").write_bytes(content := NOISE(size))
        with machine.open("~/big") as stream:
            assert stream.read() == content


def test_a_tree_is_described_as_it_is_locally(machine, local, home):
    machine.write("~/d/.file", b"12345", mode=0o444, modified_ns=1_700_000_000_123_456_700)
    machine.write("~/d/empty", b"")
    machine.make_folder("~/d/sub/deep", mode=0o700)
    machine.make_link("~/d/link", str(home / "d/sub"))
    if machine.os == "linux":
        os.mkfifo(home / "d/pipe")
        (home / os.fsdecode(b"d/\xff")).symlink_to("nowhere\n")
        assert list(machine.walk("~")) == list(local.walk("~"))
    here, there = (
        {path: (info.kind, info.size, info.target) for path, info in each.walk("~")}
        for each in (local, machine)
    )
    assert here == there
    assert machine.names("~/d/link") == ["deep"]
    file = machine.info("~/d/.file")
    assert (file.mode, file.modified_ns) == (0o444, 1_700_000_000_123_456_700)


def test_what_is_not_there_is_absent_and_never_an_error(machine, home):
    (home / "file").touch()
    assert [machine.info(path) for path in ("~/no", "~/no/no", "~/file/no")] == [None] * 3
    assert [machine.names(path) for path in ("~/no", "~/file")] == [[], []]
    assert machine.which("no-such-program") is None
    machine.remove("~/no")


def test_removing_follows_no_link_and_writing_replaces_no_folder(machine, home):
    (home / "kept").mkdir()
    (home / "kept/file").touch()
    (home / "gone").mkdir()
    (home / "gone/link").symlink_to(home / "kept")
    assert machine.names("~") == ["gone", "kept"]
    machine.remove("~/gone")
    assert machine.info("~/gone") is None
    with pytest.raises(Unavailable, match="could not write ~/kept"):
        machine.write("~/kept", b"x")
    assert sorted(path.name for path in home.rglob("*")) == ["file", "kept"]


def test_a_program_gets_its_words_and_bytes_exactly(machine):
    code = (
        "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read()[::-1]);"
        "sys.stderr.write(ascii(sys.argv[1:])); sys.exit(44)"
    )
    words = [*NAMES, "", "back\\slash\\"]
    done = python(machine, code, *words, stdin=bytes(range(256)))
    assert (done.status, done.stdout) == (44, bytes(range(256))[::-1])
    assert done.stderr.decode() == ascii(words)


def test_long_output_is_fetched_and_no_scratch_is_left(machine):
    done = python(machine, f"print('x' * {READ_BYTES})")
    assert done.stdout == b"x" * READ_BYTES + b"\n"
    scratch = python(machine, "import os; print(os.environ['TMPDIR'], end='')").stdout.decode()
    assert [name for name in machine.names(scratch) if name.startswith("deskcheck-")] == []


def test_a_missing_or_endless_program_costs_only_that_command(machine):
    with pytest.raises(Unavailable, match="was not found"):
        machine.run(["no-such-program"])
    with pytest.raises(Unavailable, match="did not end within 1 s"):
        machine.run(["sleep", "600"], timeout=1)
    assert machine.run(["echo", "on"]).stdout == b"on\n"


def test_facts_are_the_guests(machine, home):
    facts = machine.facts()
    assert facts.home == str(home)
    assert abs(facts.now - datetime.now(UTC)) < timedelta(minutes=5)
    assert machine.which("sh").endswith("/sh")
    assert machine.native("~/a/b").endswith("\\a\\b" if machine.os == "windows" else "/a/b")


@pytest.mark.slow
@pytest.mark.parametrize("machine", ["ssh powershell"], indirect=True)
def test_powershell_asks_the_helper_through_its_pipe(machine):
    with pytest.raises(Unavailable, match="no helper is running"):
        machine.ui_tree("app")
    scratch = python(machine, "import os; print(os.environ['TMPDIR'], end='')").stdout.decode()
    with socket.socket(socket.AF_UNIX) as pipe, ThreadPoolExecutor(1) as grader:
        pipe.bind(f"{scratch}/CoreFxPipe_deskcheck-helper")  # what .NET on Linux takes for a pipe
        pipe.listen()
        pipe.settimeout(120)
        tree = grader.submit(machine.ui_tree, "é")
        with pipe.accept()[0] as connection:
            assert connection.recv(1000).decode() == '{"type":"read","app":"é"}\n'
            connection.sendall('{"outcome":"done","tree":{"role":"é"}}\n'.encode())
        assert tree.result().role == "é"


def test_attributes_are_those_of_the_local_machine(machine, local):
    if machine.os == "windows":
        pytest.skip("PowerShell has no alternate streams on Linux")
    machine.write("~/file", b"")
    try:
        local.set_attribute("~/file", "here", b"\xff")
    except Unavailable:
        pytest.skip("this disk keeps no attributes")
    machine.set_attribute("~/file", "the re", b"\0\1")
    assert machine.attributes("~/file") == {"here": b"\xff", "the re": b"\0\1"}

import io
import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

import deskcheck
from deskcheck import Registry
from deskcheck_audit import plugin
from deskcheck_audit.events import Booted, Forked, Halted, Lost, Started, Wrote
from deskcheck_audit.formats import format_of
from deskcheck_audit.programs import program, split_windows

SYSTEMS = ("linux", "macos", "windows")


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def commands(events):
    return [(each.program.name, *each.program.arguments) for each in only(Started, events)]


def scrubbed(log):
    stream = io.BytesIO(log)
    return b"".join(format_of(stream).scrub(stream))


def test_sysmon_evtx_is_read_past_its_stale_header_and_its_junk(samples, events):
    read = events((samples / "windows/events/sysmon.evtx").read_bytes())
    assert (len(read), len(only(Started, read))) == (358, 227)
    assert commands(read)[0] == ("ping", "-n", "6", "127.0.0.1")
    assert [(each.where, "configuration" in each.reason) for each in only(Lost, read)] == [
        ("record 1803", True)
    ]


def test_an_evtx_ring_that_has_wrapped_is_read_oldest_first(samples, events):
    data = (samples / "windows/events/sysmon.evtx").read_bytes()
    cut, end = 4096 + 4 * 65536, 4096 + 9 * 65536
    assert events(data[:4096] + data[cut:end] + data[4096:cut]) == events(data)


def test_an_evtx_that_lacks_a_chunk_has_a_gap(samples, events):
    data = (samples / "windows/events/sysmon.evtx").read_bytes()
    read = events(data[: 4096 + 65536] + data[4096 + 2 * 65536 :])
    assert "records are missing" in {each.reason for each in only(Lost, read)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("frame", ["{}", '<?xml version="1.0"?>\n<Events>{}</Events>'])
def test_sysmon_xml_in_each_form_that_windows_exports(samples, events, encoding, frame):
    text = (samples / "windows/events/sysmon-event1.xml").read_text(encoding="utf-8")
    (event,) = events(frame.format(text).encode(encoding))
    assert commands([event]) == [("svchost", "-k", "netsvcs", "-p", "-s", "wlidsvc")]
    assert (event.service, event.actor.program.name) == (True, "services")
    assert event.time == pytest.approx(1663891246.275, abs=1e-4)


def test_eslogger_names_the_new_image_and_drops_its_environment(samples, events):
    log = (samples / "installs/eslogger/exec.json").read_bytes()
    (event,) = events(log)
    assert commands([event]) == [("date", "+%c")]
    assert (event.actor.program.name, event.actor.parent, event.process) == ("fish", 14518, 14522)
    assert b"SSH_AUTH_SOCK" in log
    assert b"SSH_AUTH_SOCK" not in scrubbed(log)
    assert events(scrubbed(log)) == [event]


def test_eslogger_opens_for_reading_are_no_writes(samples, events):
    read = events((samples / "installs/eslogger/opens.json").read_bytes())
    assert (len(read), only(Wrote, read), only(Lost, read)) == (2, [], [])


NEW_PATH = {"new_path": {"dir": {"path": "/d"}, "filename": "new"}}


@pytest.mark.parametrize(
    ("event", "paths"),
    [
        ({"create": {"destination_type": 1, "destination": NEW_PATH}}, ["/d/new"]),
        ({"create": {"destination": {"existing_file": {"path": "/d/old"}}}}, ["/d/old"]),
        ({"rename": {"source": {"path": "/t"}, "destination": NEW_PATH}}, ["/t", "/d/new"]),
        ({"unlink": {"target": {"path": "/d/old"}}}, ["/d/old"]),
        (
            {"clone": {"source": {"path": "/s"}, "target_dir": {"path": "/d"}, "target_name": "c"}},
            ["/d/c"],
        ),
        ({"close": {"modified": False, "target": {"path": "/d/old"}}}, []),
        ({"setextattr": {"target": {"path": "/d/old"}, "extattr": "x"}}, []),
    ],
)
def test_eslogger_file_events(log_of, events, event, paths):
    message = json.loads(log_of("macos", "x").splitlines()[0]) | {"event": event}
    assert [each.path for each in only(Wrote, events(json.dumps(message)))] == paths


def test_an_environment_goes_even_from_a_record_that_is_cut_short(log_of):
    log = log_of("macos", "x")
    assert b"USER=" not in scrubbed(log[: log.rindex(b"USER=user") + 8])


@pytest.mark.parametrize(
    ("name", "started"),
    [
        (
            "audit_enriched.log",
            [("id",), ("bash", "-c", "grep -c . /etc/hostname"), ("cat", "/tmp/my report.txt")],
        ),
        ("execve-node-prefix.log", [("whoami",)]),
        (
            "shell-trace-reordered.log",
            [
                ("dash", "./src/testdata/double-fork/test-script.sh"),
                ("grep", "baz"),
                ("echo", "foo"),
                ("sed", "-e", "s/foo/bar/"),
            ],
        ),
    ],
)
def test_auditd_samples(samples, events, name, started):
    assert commands(events((samples / "installs/auditd" / name).read_bytes())) == started


def test_auditd_joins_an_argument_that_spans_records(samples, events):
    ((name, argument),) = commands(
        events((samples / "installs/auditd/execve-long.log").read_bytes())
    )
    assert (name, len(argument), argument[:2]) == ("echo", 8192, "ba")


def test_auditd_ancestry_passes_through_a_subshell(samples):
    log = samples / "installs/auditd/shell-trace-reordered.log"
    last = deskcheck.view(log, "/starts", registry=Registry({"audit": plugin}, installed=False))[-1]
    assert (last["program"], last["under"], last["origin"]) == ("sed", ["dash", "bash"], "command")


def test_auditd_events_a_little_out_of_order_are_no_gap(events):
    serials = [number ^ 1 for number in range(2, 600)]
    log = "".join(f"type=USER_CMD msg=audit(1783414573.076:{each}): pid=1\n" for each in serials)
    assert only(Lost, events(log)) == []
    assert len(only(Lost, events(log.replace(":300)", ":299)")))) == 1


def test_auditd_own_records(events):
    read = events(
        "type=DAEMON_END msg=audit(1783414573.076:7001): op=terminate auid=0 pid=812 res=success\n"
        "type=SYSTEM_BOOT msg=audit(1783414673.076:5): pid=1 uid=0\n"
        "type=CONFIG_CHANGE msg=audit(1783414674.076:6): op=set audit_enabled=0 old=1 res=1\n"
    )
    assert [type(event) for event in read] == [Halted, Booted, Lost]
    assert read[0].actor.id == 812


def test_strace_skips_failed_execs_and_looks_through_wine(samples, events):
    started = commands(events((samples / "live/exec/nsis_silent.strace").read_bytes()))
    assert started[1] == ("notekit-setup", "/S", r"/D=D:\Apps\NoteKit")
    assert len(started) == 17


def test_strace_joins_split_calls(samples, events):
    started = commands(events((samples / "live/exec/writer_gui.strace").read_bytes()))
    assert started[4:6] == [("ls", "-l", "soffice"), ("sed", "s/.*soffice -> //g")]


def test_strace_puts_a_vfork_before_its_child_and_a_thread_in_its_process(events):
    read = events(
        '1 execve("/bin/app", ["app"], 0x1 /* 2 vars */) = 0\n'
        "1 clone3({flags=CLONE_VM|CLONE_THREAD} => {parent_tid=[2]}, 88) = 2\n"
        "2 vfork( <unfinished ...>\n"
        r'3 execve("/bin/caf\303\251", ["x", "a\"b\\", "\x41\n", "cut"...], 0x1) = 0'
        "\n"
        "2 <... vfork resumed>)   = 3\n"
        '2 openat(AT_FDCWD</w>, "read", O_RDONLY) = 3</w/read>\n'
        '2 openat(AT_FDCWD</w>, "link", O_WRONLY|O_CREAT, 0666) = 3</w/real>\n'
        '2 renameat(AT_FDCWD</w>, "../a", 4</x>, "b") = 0\n'
        '2 openat(AT_FDCWD</w>, "/proc/self/fd/4", O_RDONLY) = 5</memfd:region>(deleted)\n'
        '2 unlink("/denied") = -1 EACCES (Permission denied)\n'
    )
    assert [type(event) for event in read[:3]] == [Started, Forked, Started]
    assert only(Lost, read) == []
    assert commands(read)[1] == ("café", 'a"b\\', "A\n", "cut")
    assert [(each.actor.id, each.path) for each in only(Wrote, read)] == [
        (1, "/w/real"),
        (1, "/a"),
        (1, "/x/b"),
    ]


def test_strace_environments_are_dropped():
    line = b'7 execve("/bin/x", ["x", "], ["], ["TOKEN=a]b", "B=\\""]) = 0\n'
    assert scrubbed(line) == b'7 execve("/bin/x", ["x", "], ["], []) = 0\n'
    assert b"TOKEN" not in scrubbed(line[:-12])


@pytest.mark.parametrize(
    ("line", "argv"),
    [
        (r'"C:\a b\x.exe" /S', [r"C:\a b\x.exe", "/S"]),
        (r'x "a b c" d e', ["x", "a b c", "d", "e"]),
        (r'x a\\\b d"e f"g h', ["x", r"a\\\b", "de fg", "h"]),
        (r"x a\\\"b c d", ["x", r"a\"b", "c", "d"]),
        (r'x a\\\\"b c" d e', ["x", r"a\\b c", "d", "e"]),
        ('x "/S', ["x", "/S"]),
    ],
)
def test_windows_command_lines(line, argv):
    assert split_windows(line) == argv


@given(st.lists(st.text('ab \\"/')))
def test_splitting_undoes_pythons_own_quoting(arguments):
    assert split_windows(subprocess.list2cmdline(["x", *arguments])) == ["x", *arguments]


@pytest.mark.parametrize(
    ("path", "argv", "more", "names"),
    [
        (
            "/usr/bin/python3.11",
            ["python3", "-m", "pip"],
            {},
            {"python3.11", "python3", "python", "pip"},
        ),
        ("/bin/zsh", ["-zsh"], {}, {"zsh"}),
        ("/bin/sh", ["sh", "-c", "rm"], {}, {"sh"}),
        (r"C:\x\notes.EXE", ["notes"], {"alias": "Cmd.Exe"}, {"notes", "cmd"}),
        ("/bin/dash", ["/bin/sh", "/usr/bin/soffice"], {"script": "/usr/bin/soffice"}, {"soffice"}),
        ("/bin/dash", ["/bin/sh", "./go"], {"script": "./go"}, {"dash", "sh", "go"}),
    ],
)
def test_what_a_program_answers_to(path, argv, more, names):
    assert set(program(path, argv, **more).names) == names


@pytest.mark.parametrize(
    ("path", "argv", "script", "command", "code"),
    [
        ("/bin/sh", ["sh", "-x", "-c", "ls", "a"], "", "sh -x -c ls a", "ls a"),
        ("/bin/grep", ["grep", "-c", "ls"], "", "grep -c ls", None),
        ("/bin/ls", [], "", "ls", None),
        ("/bin/sh", ["sh", "-e", "/bin/tool", "a"], "/bin/tool", "tool a", None),
    ],
)
def test_what_a_program_was_asked_to_do(path, argv, script, command, code):
    runs = program(path, argv, script=script)
    assert (runs.command, runs.code) == (command, code)


@pytest.mark.parametrize("os", SYSTEMS)
def test_any_arguments_survive_the_log(log_of, events, os):
    @given(st.lists(st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"])), max_size=4))
    def check(arguments):
        assert commands(events(log_of(os, "tool", *arguments)))[1] == ("tool", *arguments)

    check()


@pytest.mark.parametrize("os", [*SYSTEMS, "strace"])
def test_a_damaged_log_never_crashes(log_of, examined, os):
    whole = (
        b'1 1772442001.5 execve("/bin/sh", ["sh"], 0x1) = 0\n1 vfork( <unfinished ...>\n'
        b'2 openat(3</a>, "b", O_RDWR) = 3\n1 <... vfork resumed>) = 2\n2 +++ exited with 0 +++\n'
        if os == "strace"
        else log_of(os, "rm", "a b", under=["sh"], writes=["/f"])
    )

    @given(
        st.integers(0, len(whole)), st.integers(0, 30), st.binary(max_size=4) | st.just(b"9" * 30)
    )
    def check(start, length, junk):
        log = whole + whole[:start] + junk + whole[start + length :]
        assert examined(log, "linux" if os == "strace" else os).findings

    check()

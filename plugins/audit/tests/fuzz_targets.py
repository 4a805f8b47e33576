import io
from datetime import UTC, datetime

from deskcheck import ForbiddenRun, SoleWriters
from deskcheck.proofs import Process
from deskcheck_audit.coverage import Window
from deskcheck_audit.examination import Terms, examine
from deskcheck_audit.formats import format_of
from deskcheck_audit.programs import split_windows
from deskcheck_audit.proofs import write_log
from deskcheck_audit.summary import summarise
from fuzzing import ROOT, Target, as_text

START = datetime(2026, 3, 2, 9, tzinfo=UTC)
RULES = (
    ForbiddenRun(id="tool", reason="", programs=("rm", "sh"), unless_under=("uninstall*",)),
    ForbiddenRun(id="switch", reason="", arguments=("/S",)),
    SoleWriters(id="file", reason="", paths=("~/*.ini",), programs=("editor",)),
)
PROCESSES = [
    Process(("sh", "-c", "xdotool key 'a b'"), ("explorer",), ("/home/a.ini",)),
    Process(("python3", "-c", "import pyautogui; pyautogui.click(1)"), (), ()),
    Process(("wine", "setup.exe", "/S"), ("soffice",), ()),
]
TRACE = rb"""1 1772442001.5 execve("/bin/sh", ["sh", "caf\303\251"], ["A=b"]) = 0
1 1772442001.6 clone3({flags=CLONE_VM|CLONE_THREAD}, 88) = 4
1 1772442001.7 vfork( <unfinished ...>
2 1772442001.8 openat(AT_FDCWD</home>, "a.ini", O_RDWR) = 3</home/a.ini>
1 1772442001.9 <... vfork resumed>) = 2
2 1772442002.0 renameat(4</x>, "a", AT_FDCWD</home>, "b") = 0
2 1772442002.1 +++ exited with 0 +++
"""
SAMPLE = ROOT.parent / "shared/samples/windows/events/sysmon.evtx"


def log_of(os):
    def parse(data):
        stream = io.BytesIO(data)
        if (kind := format_of(stream)) is None:
            return None
        if kind.scrub is not None:
            stream = io.BytesIO(b"".join(kind.scrub(stream)))
        window = Window(START.timestamp(), START.timestamp() + 600)
        events = list(kind.read(stream))
        terms = Terms(rules=RULES, window=window, os=os, home="/home")
        return examine(events, kind, terms), summarise(events, kind)

    return parse


def written(os, *words):
    return Target(log_of(os), lambda: [write_log(os, PROCESSES, START)], words, refusals=())


def evtx():
    """One chunk of a real file if there is one, and else an empty one."""
    if SAMPLE.is_file():
        return [SAMPLE.read_bytes()[: 4096 + 65536]]
    return [b"ElfFile\0".ljust(4096, b"\0") + b"ElfChnk\0Microsoft-Windows-Sysmon"]


TARGETS = {
    "auditd": written("linux", b"DAEMON_END", b"CONFIG_CHANGE", b"56", b"57", b"a1[0]=", b"CREATE"),
    "eslogger": written("macos", b'"exit"', b'"rename"', b'"0001-01-01T00:00:00+23:00"'),
    "sysmon-xml": written("windows", b"4", b"5", b"26", b"0001-01-01", b"</Event>", b"&#0;"),
    "sysmon-evtx": Target(log_of("windows"), evtx, refusals=()),
    "strace": Target(
        log_of("linux"),
        lambda: [TRACE],
        [b" <unfinished ...>", b" <pid changed to 1 ...>", b"exit(", b"\\777", b"[pid 1] "],
        refusals=(),
    ),
    "command-line": Target(as_text(split_windows), lambda: [rb'"a b" c\\"d e" \"'], refusals=()),
}

"""The output of `strace -f`, as strace 6.1 writes it.

Ancestry needs the `clone` and `fork` calls, times need `-ttt`, and relative paths need `-y`.
Where a program numbers its children anew, as a browser's sandbox does, ancestry also needs
`--pidns-translation`. A log without them still gives what it has.
"""

from __future__ import annotations

import posixpath
import re
import warnings
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from deskcheck import limits
from deskcheck_audit.events import Actor, Event, Exited, Forked, Lost, Started, Wrote
from deskcheck_audit.programs import program
from deskcheck_audit.readers import lines

_TEXT = r'(?:[^"\\]++|\\.)*+'
_LIST = rf'\[(?:"{_TEXT}"|[., ])*+\]'
_LINE = re.compile(
    r"(?:\[pid +(\d{1,10})\] |(\d{1,10})(?:<[^>]*>)? +)?(?:(\d{9,11}\.\d+) |\d\d:[\d:.]+ )?(.*)"
)
# An agent words the arguments, so no part after them may scan past the next `) =`.
_CALL = re.compile(
    r"""(?x) ([\w?]+) \( (.*) \) [ ]+ = [ ] (\d{1,20} | -1 | \?)
    (?: < ( (?: ->[\w\[] | [^<>] )*+ ) (?: <[^<>]*+> )? > )?  # what `-y` says of the result
    (?: [ (] (?: [^")] | \)(?![ ]+=) )*+ )?"""
)
_RESUMED = re.compile(r"<\.\.\. [\w?]+ resumed> ?(.*)")  # `???`, if killed as it entered
_UNFINISHED = re.compile(r" <(?:unfinished|pid changed to (\d{1,10})) \.\.\.>$")
_STRING = re.compile(rf'"({_TEXT})"?')
_PATH = re.compile(rf'(?:<([^<>]*+)>, )?"({_TEXT})"?')
_EXEC = re.compile(rf'(?:\w+(?:<([^>]*)>)?, )?"({_TEXT})", ({_LIST}|NULL)')
_ENVIRONMENT = re.compile(
    rf"""(?x) \A ( (?> .*? execve(?:at)?\( ) (?:[^",]*,[ ])? "{_TEXT}",[ ] (?:{_LIST}|NULL),[ ] )
    (?: {_LIST} | \[.* )""".encode()
)
_TRANSLATED = re.compile(r"/\* (\d{1,10}) in strace's PID NS \*/$")
_WORKING_FOLDER = re.compile(r"AT_FDCWD<([^>]*)>")
_FOR_WRITING = re.compile(r"\bO_(WRONLY|RDWR|TRUNC|CREAT)\b")

_FORKS = ("clone", "clone3", "fork", "vfork")
_OPENS = ("open", "openat", "openat2")
_CHANGES = ("creat", "truncate", "rename", "renameat", "renameat2", "unlink", "unlinkat")
_ENTRY_BYTES = 100  # roughly, of any one thing in a dictionary

_Line = tuple[float | None, str, str]


def read(log: BinaryIO) -> Iterator[Event]:
    """Stream the events of a log."""
    trace, unweighed = _Trace(), 0
    for number, raw in enumerate(lines(log), start=1):
        if (unweighed := unweighed + len(raw) + _ENTRY_BYTES) > limits.DOCUMENT_SIZE.most:
            unweighed = 0
            if trace.weight() > limits.UNPACKED_SIZE.most:
                yield from trace.release()
                yield Lost(None, f"line {number}", "it has too many processes to follow")
                trace = _Trace()
        line = _LINE.match(raw.decode("latin-1").rstrip())
        assert line is not None  # every part of the pattern is optional
        bracketed, bare, time, text = line.groups()
        is_being_written = not raw.endswith(b"\n") and not _CALL.fullmatch(text)
        if text and not is_being_written:
            entry = (float(time) if time else None, f"line {number}", text)
            yield from trace.take(int(bracketed or bare or 0), entry)
    yield from trace.release()


def scrub(log: BinaryIO) -> Iterator[bytes]:
    """Stream a log without the environments that `strace -v` prints."""
    for line in lines(log):
        yield _ENVIRONMENT.sub(rb"\1[]", line) if b"execve" in line else line


class _Trace:
    """Joins calls that were split, and puts a fork ahead of what its child did."""

    def __init__(self) -> None:
        self._owners: dict[int, int] = {}  # each thread's process
        self._folders: dict[int, str] = {}  # each process's, as `-y` last showed it
        self._unfinished: dict[int, str] = {}
        self._forking: set[int] = set()
        self._held: dict[int, list[_Line]] = {}
        self._held_count = 0

    def take(self, thread: int, line: _Line) -> Iterator[Event]:
        # A child often runs before the call that made it returns its pid.
        if thread not in self._owners and self._is_holding:
            self._held.setdefault(thread, []).append(line)
            self._held_count += 1
            return
        yield from self._events(thread, *line)
        if self._held and not self._is_holding:
            yield from self.release()

    def release(self) -> Iterator[Event]:
        while self._held:
            yield from self._replay(next(iter(self._held)))

    def weight(self) -> int:
        """Estimate the bytes that it keeps."""
        held = (text for lines in self._held.values() for _, _, text in lines)
        texts = chain(self._folders.values(), self._unfinished.values(), held)
        return _ENTRY_BYTES * len(self._owners) + sum(len(text) + _ENTRY_BYTES for text in texts)

    @property
    def _is_holding(self) -> bool:
        return bool(self._forking) and self._held_count < limits.FILE_COUNT.most

    def _replay(self, thread: int) -> Iterator[Event]:
        for line in self._held.pop(thread, ()):
            self._held_count -= 1
            yield from self._events(thread, *line)

    def _events(self, thread: int, time: float | None, where: str, text: str) -> Iterator[Event]:
        process = self._owners.setdefault(thread, thread)
        self._forking.discard(thread)
        if resumed := _RESUMED.match(text):
            if thread not in self._unfinished:
                return
            text = self._unfinished.pop(thread) + resumed[1]
        if cut := text.endswith("...>") and _UNFINISHED.search(text):
            # An exec by another thread resumes under the pid of the first.
            resumer = process if text.startswith("execve") else thread
            self._unfinished[int(cut[1] or resumer)] = text[: cut.start()]
            if text.partition("(")[0] in _FORKS:
                self._forking.add(thread)
        elif text.startswith(("exit(", "exit_group(", "+++ exited", "+++ killed")):
            if self._owners.pop(thread) == thread and not text.startswith("exit("):
                self._folders.pop(thread, None)
                yield Exited(time, where, thread)
        elif call := _CALL.fullmatch(text):
            if call[3].isdigit():
                yield from self._call(process, call, time, where)
        elif not text.startswith(("---", "+++", "strace: ", "[ Process")):
            let_go = text.endswith("<detached ...>")
            yield Lost(time, where, "strace let a process go" if let_go else "a line is unreadable")

    def _call(
        self, process: int, call: re.Match[str], time: float | None, where: str
    ) -> Iterator[Event]:
        name, arguments, result, opened = call.groups()
        actor = Actor(process)
        if shown := _WORKING_FOLDER.match(arguments):
            self._folders[process] = shown[1]
        elif name in {"chdir", "fchdir"}:
            self._folders.pop(process, None)
        if name in {"execve", "execveat"}:
            yield from _exec(actor, arguments, time, where)
        elif name in _FORKS:
            translated = _TRANSLATED.search(call.string, call.end(3))
            child = int(translated[1] if translated else result)
            is_thread = "CLONE_THREAD" in arguments
            self._owners[child] = process if is_thread else child
            if not is_thread:
                yield Forked(time, where, actor, child)
            yield from self._replay(child)
        elif name in _CHANGES or (name in _OPENS and _FOR_WRITING.search(arguments)):
            for folder, path in [("", opened)] if opened else _PATH.findall(arguments):
                whole = _joined(folder or self._folders.get(process, ""), path)
                yield Wrote(time, where, actor, whole)
        else:
            yield Event(time, where)


def _exec(actor: Actor, arguments: str, time: float | None, where: str) -> Iterator[Event]:
    if (call := _EXEC.match(arguments)) is None:
        yield Lost(time, where, "an exec cannot be read")
        return
    argv = [_unescaped(word) for word in _STRING.findall(call[3])]
    yield Started(time, where, actor, actor.id, program(_joined(call[1] or "", call[2]), argv))
    if call[3].endswith(", ...]"):
        yield Lost(time, where, "strace left out some arguments: give it -s 4096")


def _joined(folder: str, path: str) -> str:
    return posixpath.normpath(_unescaped(posixpath.join(folder, path)))


def _unescaped(text: str) -> str:
    """Decode a string of strace's, whose escapes are those of C, and so of Python."""
    if text.isascii() and "\\" not in text:
        return text
    with warnings.catch_warnings(action="ignore"):  # of an escape that strace never writes
        text = text.encode("latin-1").decode("unicode_escape", "replace")
    return text.encode("latin-1", "replace").decode(errors="replace")

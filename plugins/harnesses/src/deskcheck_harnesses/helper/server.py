"""Answering one account. The system says who is asking, so there is no secret to steal.

The macOS half follows `unix(4)`, and the Windows half pywin32's reference. Neither has been run
on its system.
"""

from __future__ import annotations

import socket
import struct
import sys
from collections.abc import Callable
from contextlib import chdir, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec

import deskcheck
from deskcheck import GraderError, Machine, OverLimit, UsageError
from deskcheck_harnesses.helper.messages import FOLDER, PIPE, SOCKET, Answer, Request

Respond = Callable[[bytes], Answer]

_MOST_REQUEST_BYTES = 1 << 20
_WAIT_SECONDS = 10
_REFUSAL = Answer(
    "unavailable",
    reason="the helper answers only the grader's account: log in as that, or install the helper "
    "again with another --grader",
)
_SOL_LOCAL, _LOCAL_PEERCRED, _XUCRED_BYTES = 0, 1, 76
_FIRST_PIPE_INSTANCE, _REJECT_REMOTE_CLIENTS = 0x80000, 0x8


def serve(grader: str) -> None:
    """Answer one account, and no other, until the helper is replaced or uninstalled."""
    with deskcheck.open_machine("local") as machine:
        if sys.platform == "win32":
            serve_pipe(grader, partial(answer, machine))
        else:
            serve_socket(Path.home(), grader, partial(answer, machine))


def answer(machine: Machine, line: bytes) -> Answer:
    """Carry out one request. No failure ends the helper."""
    try:
        match msgspec.json.decode(line, type=Request):
            case Request("read", app):
                return Answer("done", machine.ui_tree(app))
            case Request("act", app, action) if action is not None:
                machine.ui_act(app, action)
            case Request("start", argv=argv):
                machine.start(argv)
        return Answer("done")
    except OverLimit as error:
        return Answer("over-limit", reason=str(error))
    except GraderError as error:
        return Answer("unavailable", reason=str(error), retry=error.retry)
    except Exception as error:  # noqa: BLE001
        advice = "install the grader's release of deskcheck in the guest"
        return Answer("unavailable", reason=f"the helper failed ({error!r}): {advice}")


def account_id(name: str) -> int | str:
    """Return an account's uid, or on Windows its SID."""
    if sys.platform == "win32":
        return _sid(name)
    import pwd

    try:
        return pwd.getpwnam(name).pw_uid
    except KeyError:
        raise _no_account(name) from None


def peer_id(connection: socket.socket, platform: str = sys.platform) -> int:
    """Return the uid of the process at the other end."""
    if platform == "darwin":  # a version, then the uid
        credentials = connection.getsockopt(_SOL_LOCAL, _LOCAL_PEERCRED, _XUCRED_BYTES)
    else:  # a pid, then the uid
        credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    return int(struct.unpack_from("II", credentials)[1])


def serve_socket(home: Path, grader: str, respond: Respond) -> None:
    """Answer on a Unix socket, until it is removed or another helper takes its place."""
    allowed, place = account_id(grader), home / FOLDER / SOCKET
    place.parent.mkdir(exist_ok=True)
    place.parent.chmod(0o755)
    place.unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX) as listener:
        with chdir(place.parent):  # a socket's path must be short
            listener.bind(SOCKET)
        place.chmod(0o666)
        mine = _inode(place)
        listener.listen()
        listener.settimeout(1)
        while _inode(place) == mine:
            with suppress(OSError), listener.accept()[0] as connection:
                connection.settimeout(_WAIT_SECONDS)
                reply = _REFUSAL
                if peer_id(connection) == allowed:
                    with connection.makefile("rb") as stream:
                        reply = respond(stream.readline(_MOST_REQUEST_BYTES))
                connection.sendall(_line(reply))


def serve_pipe(grader: str, respond: Respond) -> None:
    """Answer on a named pipe that only the grader's account may open."""
    pipes, files, security = map(import_module, ("win32pipe", "win32file", "win32security"))
    attributes = security.SECURITY_ATTRIBUTES()
    attributes.SECURITY_DESCRIPTOR = security.ConvertStringSecurityDescriptorToSecurityDescriptor(
        f"D:P(A;;GRGW;;;{_sid(grader)})", security.SDDL_REVISION_1
    )
    try:
        pipe = pipes.CreateNamedPipe(
            rf"\\.\pipe\{PIPE}",
            pipes.PIPE_ACCESS_DUPLEX | _FIRST_PIPE_INSTANCE,
            pipes.PIPE_TYPE_BYTE | _REJECT_REMOTE_CLIENTS,
            1,
            _MOST_REQUEST_BYTES,
            _MOST_REQUEST_BYTES,
            0,
            attributes,
        )
    except pipes.error as error:
        raise UsageError("a helper is running already: log out and in to replace it") from error
    while True:
        with suppress(pipes.error):  # the grader hung up
            pipes.ConnectNamedPipe(pipe, None)
            files.WriteFile(pipe, _line(respond(_read_line(files, pipe))))
            files.FlushFileBuffers(pipe)
        pipes.DisconnectNamedPipe(pipe)


def _read_line(files: Any, pipe: object) -> bytes:
    line = b""
    while not line.endswith(b"\n") and len(line) < _MOST_REQUEST_BYTES:
        line += files.ReadFile(pipe, _MOST_REQUEST_BYTES)[1]
    return line


def _sid(name: str) -> str:
    security = import_module("win32security")
    try:
        return str(security.ConvertSidToStringSid(security.LookupAccountName(None, name)[0]))
    except security.error:
        raise _no_account(name) from None


def _no_account(name: str) -> UsageError:
    return UsageError(f"there is no account {name!r} here: give the one that the grader logs in as")


def _line(answer: Answer) -> bytes:
    return msgspec.json.encode(answer) + b"\n"


def _inode(place: Path) -> int | None:
    with suppress(FileNotFoundError):
        return place.stat().st_ino
    return None

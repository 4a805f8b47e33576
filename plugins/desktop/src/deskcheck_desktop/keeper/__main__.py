"""Keep the desktop that standard input describes, for the process whose id is the argument."""

from __future__ import annotations

import os
import shlex
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingUnixStreamServer, UnixStreamServer
from typing import TYPE_CHECKING, NoReturn

import msgspec

from deskcheck_desktop import wire
from deskcheck_desktop.keeper import Trouble
from deskcheck_desktop.keeper.session import Session
from deskcheck_desktop.layout import FRAMEBUFFER, Folder

if TYPE_CHECKING:
    from deskcheck_desktop.keeper.turn import Turn

_WATCH_SECONDS = 0.2
_SLOW_CLIENT_SECONDS = 10
_WINE_SECONDS = 3600


def keep(plan: wire.Plan, owner: int) -> NoReturn:
    """Run a desktop until it is ended, its owner dies or its episode is deleted."""
    folder, ending = Folder(Path(plan.folder)), threading.Event()
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, lambda *_: threading.Thread(target=ending.set).start())
    episode = None if plan.episode is None else os.open(plan.episode, os.O_PATH)
    with ExitStack() as stack:
        folder.path.mkdir(0o700)
        stack.callback(folder.remove)
        keeper = _Keeper(stack.enter_context(Session(plan, folder)), ending)
        _listen(folder.socket, keeper.serve_agent, at_once=False)
        if plan.wine:
            _listen(folder.wine, keeper.serve_wine, at_once=True)
        _listen(folder.control, keeper.serve_grader, at_once=True, most_bytes=-1)
        _fall_silent()
        threading.Thread(target=keeper.prepare, daemon=True).start()
        while not ending.wait(_WATCH_SECONDS):
            is_orphan = os.getppid() != owner and not keeper.is_detached
            if is_orphan or (episode is not None and os.fstat(episode).st_nlink == 0):
                break
    os._exit(0)  # at once: a thread may be inside a call to an X server that is gone


class _Keeper:
    def __init__(self, session: Session, ending: threading.Event) -> None:
        self.is_detached = False
        self._session, self._ending = session, ending
        self._turn: Future[Turn] = Future()
        self._pixels = ""

    def prepare(self) -> None:
        """Load the slow libraries while the X server starts, and then connect to it."""
        try:
            from deskcheck_desktop.keeper.turn import Turn

            turn = Turn(self._session)
            self._pixels = f"/proc/{os.getpid()}/fd/{self._session.open(FRAMEBUFFER)}"
            self._turn.set_result(turn)
        except Exception as error:  # noqa: BLE001 - it is the answer to the next order
            self._turn.set_exception(Trouble(f"the desktop did not start: {error}"))

    def serve_agent(self, request: bytes) -> object:
        return self._turn.result().take(request)

    def serve_wine(self, request: bytes) -> object:
        plan = self._session.plan
        try:
            call = msgspec.json.decode(request, type=wire.WineCall)
            command = shlex.join(["exec", *plan.wine, *call.arguments])
            argv = ["env", f"--chdir={call.folder}", f"DESKCHECK_AGENT={command}", *plan.shell]
            return self._session.run(argv, b"", _WINE_SECONDS)
        except (msgspec.DecodeError, Trouble) as error:
            return 1, b"", f"wine: {error}\n".encode()

    def serve_grader(self, request: bytes) -> object:
        try:
            answer = self._obey(msgspec.json.decode(request, type=wire.Order))
        except (Trouble, OSError) as error:
            return wire.Reply(error=str(error))
        return wire.Reply(msgspec.Raw(msgspec.json.encode(answer)))

    def _obey(self, order: wire.Order) -> object:
        match order.verb:
            case "run":
                self._turn.result()
                return self._session.run(order.argv, order.stdin, order.timeout)
            case "start":
                self._turn.result().start(order.argv, order.window, maximised=order.maximised)
            case "overran":
                return self._turn.result().overran
            case "describe":
                self._turn.result()
                plan = self._session.plan
                return wire.Screen(
                    folder=plan.folder, episode=plan.episode, size=plan.size, pixels=self._pixels
                )
            case "finish":
                return self._turn.result().finish()
            case "detach":
                self.is_detached = True
            case "end":
                self._ending.set()
                threading.Event().wait()  # the connection closes when the process does
        return None


def _listen(
    path: Path,
    answer: Callable[[bytes], object],
    *,
    at_once: bool,
    most_bytes: int = wire.MOST_BYTES + 1,
) -> None:
    """Answer each connection to a new socket, in turn or all at once."""

    class Handler(StreamRequestHandler):
        timeout = _SLOW_CLIENT_SECONDS

        def handle(self) -> None:
            with suppress(OSError, Trouble):
                request = self.rfile.readline(most_bytes)
                self.wfile.write(msgspec.json.encode(answer(request)) + b"\n")

    with wire.short_name(path) as name:
        server = (ThreadingUnixStreamServer if at_once else UnixStreamServer)(name, Handler)
    server.socket.listen()  # with the system's longer queue
    threading.Thread(target=server.serve_forever, daemon=True).start()


def _fall_silent() -> None:
    """Close the pipe to the owner, which takes that to mean that the sockets are there."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)


if __name__ == "__main__":
    keep(msgspec.json.decode(sys.stdin.buffer.read(), type=wire.Plan), owner=int(sys.argv[1]))

"""The keeper's life: its two sockets, and what ends it."""

from __future__ import annotations

import os
import signal
import socket
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import msgspec

from deskcheck_desktop import wire
from deskcheck_desktop.keeper import Trouble
from deskcheck_desktop.keeper.session import Session
from deskcheck_desktop.layout import Folder

if TYPE_CHECKING:
    from deskcheck_desktop.keeper.turn import Turn

_WATCH_SECONDS = 0.2
_SLOW_CLIENT_SECONDS = 10


def keep(plan: wire.Plan, owner: int) -> NoReturn:
    """Run a desktop until it is ended, its owner dies or its episode is deleted."""
    folder, ending = Folder(Path(plan.folder)), threading.Event()
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, lambda *_: threading.Thread(target=ending.set).start())
    episode = None if plan.episode is None else os.open(plan.episode, os.O_PATH)
    with ExitStack() as stack:
        folder.path.mkdir(0o700)
        stack.callback(folder.remove)
        keeper = _Keeper(plan, stack.enter_context(Session(plan, folder)), folder, ending)
        _listen(folder.socket, keeper.serve_agent, at_once=False)
        _listen(folder.control, keeper.serve_grader, at_once=True)
        _fall_silent()
        threading.Thread(target=keeper.prepare, daemon=True).start()
        while not ending.wait(_WATCH_SECONDS):
            is_orphan = os.getppid() != owner and not keeper.is_detached
            if is_orphan or (episode is not None and os.fstat(episode).st_nlink == 0):
                break
    os._exit(0)  # at once: a thread may be inside a call to an X server that is gone


class _Keeper:
    def __init__(
        self, plan: wire.Plan, session: Session, folder: Folder, ending: threading.Event
    ) -> None:
        self.is_detached = False
        self._plan, self._session, self._folder, self._ending = plan, session, folder, ending
        self._turn: Future[Turn] = Future()

    def prepare(self) -> None:
        """Load the slow libraries while the X server starts, and then connect to it."""
        try:
            from deskcheck_desktop.keeper.turn import Turn

            self._turn.set_result(Turn(self._plan, self._session, self._folder))
        except Exception as error:  # noqa: BLE001 - it is the answer to the next order
            self._turn.set_exception(Trouble(f"the desktop did not start: {error}"))

    def serve_agent(self, request: bytes) -> object:
        return self._turn.result().take(request)

    def serve_grader(self, request: bytes) -> object:
        try:
            answer = self._obey(msgspec.json.decode(request, type=wire.Order))
        except (Trouble, OSError) as error:
            return wire.Reply(error=str(error))
        return wire.Reply(msgspec.Raw(msgspec.json.encode(answer)))

    def _obey(self, order: wire.Order) -> object:
        match order:
            case wire.Run(argv, stdin, timeout):
                self._turn.result()
                return self._session.run(argv, stdin, timeout)
            case wire.Start(argv, window):
                self._turn.result().start(argv, window)
            case wire.Overran():
                return self._turn.result().overran
            case wire.Finish():
                return self._turn.result().finish()
            case wire.Detach():
                self.is_detached = True
            case wire.End():
                self._ending.set()
                threading.Event().wait()  # the connection closes when the process does
        return None


def _listen(path: Path, answer: Callable[[bytes], object], *, at_once: bool) -> None:
    """Answer each connection to a new socket, in turn or all at once."""
    listener = socket.socket(socket.AF_UNIX)
    with wire.short_name(path) as name:
        listener.bind(name)
    listener.listen()

    def serve(connection: socket.socket) -> None:
        with connection, connection.makefile("rb") as requests, suppress(OSError, Trouble):
            connection.settimeout(_SLOW_CLIENT_SECONDS)
            request = requests.readline(-1 if at_once else wire.MOST_BYTES + 1)
            connection.sendall(msgspec.json.encode(answer(request)) + b"\n")

    def accept() -> None:
        while True:
            server = threading.Thread(target=serve, args=listener.accept()[:1], daemon=True)
            server.start()
            if not at_once:
                server.join()

    threading.Thread(target=accept, daemon=True).start()


def _fall_silent() -> None:
    """Close the pipe to the owner, which takes that to mean that the sockets are there."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)

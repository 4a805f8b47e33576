"""The agent's sandbox: it has the network, its own program, and the machine that it is to work."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO

from msgspec import Struct

from deskcheck import UsageError
from deskcheck_audit.advice import STRACE
from deskcheck_desktop import landlock, programs, relay, requirements, sandbox, searching
from deskcheck_desktop.layout import AGENT_SOCKET
from deskcheck_desktop.sandbox import Mount, logged

_OWN_HOME = Path("/home/agent")
_SYSTEM = (*sandbox.PROGRAMS, "/etc", "/sys", "/var/cache/fontconfig")
_SESSION = (
    *("DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "SSH_AUTH_SOCK"),
    *("XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"),
    *("TMPDIR", "OLDPWD"),
)
_CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS")
# As the sandbox's first process this takes all the others with it, before bubblewrap itself ends.
_FIRST = ("/bin/sh", "-c", '"$@"; exit $?', "sh")
_MOST_ENTRIES = 500


class Access(Struct, frozen=True, kw_only=True):
    """What one attempt's agent gets of its machine.

    Attributes:
        folders: Each folder that it may change, by the place at which it sees it.
        home: The one of those places that is its `HOME`. Without one, it gets an empty home.
        socket: The socket of its desktop.
        wine: The one through which it may run Windows programs there.
        log: Where to log its processes.
        network: Whether it has the computer's network.
    """

    folders: dict[Path, Path] = {}
    home: Path | None = None
    socket: Path | None = None
    wine: Path | None = None
    log: Path | None = None
    network: bool = True


class Entry(Struct, frozen=True):
    """The way into a sandbox, for one command.

    Start it in a new session, which keeps the terminal from it, and end it by its process group:
    a sandbox that is still being made does not yet die with its parent.

    Attributes:
        prefix: The words to put before the command.
        descriptors: Those that it must inherit.
    """

    prefix: list[str]
    descriptors: list[int]
    status: IO[bytes]

    @property
    def was_entered(self) -> bool:
        """Whether a command that has ended was really run. If not, the sandbox failed."""
        self.status.seek(0)
        return b'"exit-code"' in self.status.read()


class Confinement:
    """What an agent's command may see. Make one for each agent, and `enter` it for each attempt.

    It can read the system, what `programs.needed_by` finds, and the working folder as it is now.

    Args:
        command: The agent's shell command.
        shared: More paths, which it may also change.
        hidden: What stays out of sight wherever it lies.
        machines: The folders that hold machines. It sees only the one that it is given.

    Raises:
        UsageError: This computer cannot confine it.
    """

    def __init__(
        self,
        command: str,
        *,
        shared: Iterable[Path] = (),
        hidden: Iterable[Path] = (),
        machines: Sequence[Path] = (),
    ) -> None:
        _require_sandboxes()
        self._here = Path.cwd()
        self._shared = [Path(os.path.abspath(path)) for path in shared]  # noqa: PTH100
        if missing := [path for path in self._shared if not path.exists()]:
            raise UsageError(f"there is no {missing[0]}: make it, or leave that --share out")
        hidden = [path.resolve() for path in hidden]
        if bared := [path for path in self._shared if sandbox.is_within(path.resolve(), hidden)]:
            raise UsageError(f"{bared[0]} would give the answers away: leave that --share out")
        named = (Path(os.environ[name]) for name in _CERTIFICATES if os.environ.get(name))
        network = {Path("/etc/resolv.conf").resolve(), *(each.absolute() for each in named)}
        needed = {*programs.needed_by(command), *network} - {self._here}
        self._needed = [path for path in needed if not sandbox.is_within(path, _SYSTEM)]
        is_open = not programs.is_too_wide(self._here)
        self._entries = sorted(self._here.iterdir()) if is_open else []
        own = [self._here] if is_open else []
        installed = {path for path in self._needed if (path / "lib").is_dir()}
        searched = sandbox.outermost({*self._needed, *self._shared, *machines, *own} - installed)
        self._hidden = {
            *hidden,
            *machines,
            *searching.results_in(searched),
            *searching.being_written(),
            *searching.private_in(Path("/etc")),
            Path.home() / ".Xauthority",
        }

    @contextmanager
    def enter(self, scratch: Path, access: Access) -> Iterator[Entry]:
        """Prepare a sandbox, with its files in `scratch`. Its command must end in the block."""
        home = access.home or _OWN_HOME
        options = [
            *(*sandbox.ISOLATION, *["--share-net"] * access.network, "--as-pid-1", *sandbox.KERNEL),
            *chain(*self._mounts(scratch, access, home)),
            *("--chdir", str(self._here), "--setenv", "HOME", str(home)),
            *(word for name in _SESSION for word in ("--unsetenv", name)),
        ]
        with ExitStack() as stack:
            # In a file, since the options name what is hidden, and a command line is no secret.
            listed, status = (stack.enter_context(TemporaryFile(dir=scratch)) for _ in range(2))
            listed.write(b"".join(os.fsencode(word) + b"\0" for word in options))
            listed.seek(0)
            descriptors = [listed.fileno(), status.fileno()]
            prefix = [sys.executable, "-IS", landlock.__file__, shutil.which("bwrap") or "bwrap"]
            prefix += ["--args", str(listed.fileno()), "--json-status-fd", str(status.fileno())]
            prefix += _FIRST
            if access.log is not None:
                tracer, pipe = stack.enter_context(logged([*STRACE, "-D"], access.log))
                prefix, descriptors = prefix + tracer, [*descriptors, pipe]
            yield Entry(prefix, descriptors, status)

    def _mounts(self, scratch: Path, access: Access, home: Path) -> list[Mount]:
        """Return every mount, each after those that it lies on."""
        own = {Path("/tmp"): scratch / "tmp"}
        own |= {} if access.home else {home: scratch / "home"}
        for folder in own.values():
            folder.mkdir(exist_ok=True)
        changeable = {path: path for path in self._shared} | access.folders
        if access.home is None:  # where a program looks for its settings
            inside = (path for path in self._shared if Path.home() in path.parents)
            changeable |= {home / path.relative_to(Path.home()): path for path in inside}
        hidden = self._hidden - set(access.folders.values())
        lent = self._lent(
            [place for place, source in changeable.items() if place == source], hidden
        )
        shown = {path: path for path in (*map(Path, _SYSTEM), *lent) if not path.is_symlink()}
        covers = sandbox.covers({*hidden, Path(gettempdir())}, shown | changeable)
        mounts: list[Mount] = [
            *(("--bind", str(source), str(place)) for place, source in own.items()),
            ("--dir", str(self._here)),
            *sandbox.lend(_SYSTEM),
            *map(_as_it_is, lent),
            *_pinned(covers, changeable),
            *(("--bind", str(source), str(place)) for place, source in changeable.items()),
            *_accounts(scratch, home),
            *([("--ro-bind", str(access.socket), AGENT_SOCKET)] if access.socket else []),
            *(relay.mounts(access.wine, scratch) if access.wine else ()),
            *covers,
        ]
        return sorted(mounts, key=lambda mount: len(Path(mount[-1]).parts))

    def _lent(self, changeable: Sequence[Path], hidden: Iterable[Path]) -> list[Path]:
        """Return what it may only read.

        The working folder is lent entry by entry, so that it shows nothing that appears in it
        later, and so that the agent can write files of its own beside them, which are not kept.
        """
        entries = self._entries if len(self._entries) <= _MOST_ENTRIES else [self._here]
        entries = [path for path in entries if not sandbox.is_within(path, changeable)]
        needed = (each for path in self._needed for each in (path, _target(path)))
        wanted = sandbox.outermost({*entries, *needed} - {*changeable})
        unseen = {*map(Path, _SYSTEM), *map(Path.resolve, hidden)}
        return [
            path
            for path in wanted
            if os.path.lexists(path)
            and not sandbox.is_within(path.parent.resolve() / path.name, unseen)
            and not (path.is_symlink() and sandbox.is_within(path, changeable))
        ]


def _require_sandboxes() -> None:
    if sys.platform != "linux":
        cause = "that needs Linux. Run it there, or give it a computer or an account of its own"
    elif shutil.which("bwrap") is None:
        cause = "bubblewrap is not installed. Run `sudo apt-get install bubblewrap`"
    elif not requirements.is_unblocked():
        cause = f"user namespaces are blocked. {requirements.NAMESPACES.fix}"
    else:
        return
    raise UsageError(
        f"the agent cannot be kept from the answers, since {cause}\n"
        "To run it all the same, pass --unconfined. Each verdict will say so."
    )


def _target(path: Path) -> Path:
    """Return the folder that a linked folder stands for. A linked file was followed already."""
    return path.resolve() if path.is_dir() else path


def _as_it_is(path: Path) -> Mount:
    """Lend a link as a link, which leads only to what is lent anyway."""
    if path.is_symlink():
        return "--symlink", str(path.readlink()), str(path)
    return "--ro-bind-try", str(path), str(path)


def _pinned(covers: Iterable[Mount], changeable: dict[Path, Path]) -> Iterator[Mount]:
    """Make mounts of the folders above a hidden one, which else could be renamed and replaced."""
    for above in {above for cover in covers for above in Path(cover[-1]).parents}:
        for place, source in changeable.items():
            if place in above.parents:
                yield "--bind", str(source / above.relative_to(place)), str(above)


def _accounts(scratch: Path, home: Path) -> Iterator[Mount]:
    for name, text in sandbox.accounts(str(home)).items():
        (copy := scratch / Path(name).name).write_bytes(os.fsencode(text))
        yield "--ro-bind", str(copy), name

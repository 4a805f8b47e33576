"""A machine that is worked by scripts, which each kind of remote machine carries in its own way."""

# ruff: noqa: D102 - `Machine` says what its methods do

from __future__ import annotations

import io
import re
import secrets
import time
from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, TypeVar, cast
from urllib.parse import SplitResult, urlsplit

import msgspec

from deskcheck import (
    Completed,
    Facts,
    FileInfo,
    Machine,
    MachineSpec,
    OverLimit,
    System,
    UiAction,
    UiNode,
    Unavailable,
    UsageError,
    limits,
)
from deskcheck_harnesses.helper.messages import Request, read_answer
from deskcheck_harnesses.machines import shell
from deskcheck_harnesses.machines.posix import LinuxScripts, MacScripts
from deskcheck_harnesses.machines.shell import NOTHING_THERE, READ_BYTES, TOO_SLOW
from deskcheck_harnesses.machines.windows import WindowsScripts

T = TypeVar("T")

SYSTEMS: dict[str, System] = {"Linux": "linux", "Darwin": "macos", "Windows": "windows"}
"""Each system, by what it calls itself."""

_SCRIPTS: dict[System, LinuxScripts | WindowsScripts] = {
    "linux": LinuxScripts(),
    "macos": MacScripts(),
    "windows": WindowsScripts(),
}
_PATIENCE_SECONDS = 100
_LISTING_SECONDS = 5
_REFUSED = re.compile("denied|not permitted", re.IGNORECASE)


class RemoteMachine(Machine):
    """Spends one round trip on each call, and none on describing what it has just listed.

    Once the guest fails to answer, every call fails until the next phase. Otherwise a reboot in
    the middle of collecting would leave half of the evidence missing for good.

    Attributes:
        name: What to call the guest in a message.
        capacity: The most bytes of a file that one script may hold.
    """

    capacity = 64 << 10  # in base64, within Linux's limit on one argument

    def __init__(self, spec: MachineSpec, os: System) -> None:
        if spec.recordings:
            raise UsageError("only a folder replays recordings: leave out --recordings")
        self.name, self.os, self.disposable = spec.address, os, spec.disposable
        self._scripts = _SCRIPTS[os]
        self._given_home = spec.home
        self._told: dict[str, str] = {}
        self._listed: dict[str, tuple[FileInfo, float]] = {}
        self._lost: Unavailable | None = None
        self._may_lack_home = False

    @abstractmethod
    def execute(self, script: str, timeout: float) -> str:
        """Return what a script printed, or raise `Unavailable` or `OverLimit`."""

    def begin(self, phase: str) -> None:
        """Try a lost guest again."""
        self._lost = None
        self._may_lack_home = self.disposable and phase != "before"
        self._listed.clear()

    def facts(self) -> Facts:
        """Describe the guest. It has a display if the shell or the helper has one."""
        told = self._introduce()
        return Facts(
            home=told["home"],
            now=self._parsed(shell.moment, told.get("now", "")),
            version=told.get("version"),
            time_zone=told.get("time_zone"),
            locale=told.get("locale"),
            display="display" in told or self._has_helper,
        )

    def native(self, path: str) -> str:
        place = self._locate(path)
        return place.replace("/", "\\") if self.os == "windows" else place

    def info(self, path: str) -> FileInfo | None:
        """Describe a path. A recent listing's description is used once."""
        place = self._locate(path)
        listed, expiry = self._listed.pop(place, (None, 0.0))
        if time.monotonic() < expiry:
            return listed
        reply = self._ask(f"look at {path}", self._scripts.info(place))
        return None if reply is None else self._parsed(shell.info, reply)

    def names(self, path: str) -> list[str]:
        place = self._locate(path)
        reply = self._ask(f"list {path}", self._scripts.listing(place))
        entries = {} if reply is None else self._parsed(shell.listing, reply)
        expiry = time.monotonic() + _LISTING_SECONDS
        for name, info in entries.items():
            if info is not None:
                self._listed[f"{place.rstrip('/')}/{name}"] = info, expiry
        return sorted(entries)

    def open(self, path: str) -> BinaryIO:
        place = self._locate(path)
        with ExitStack() as stack:
            copy = stack.enter_context(SpooledTemporaryFile(READ_BYTES))
            for piece in range(limits.FOLDER_SIZE.most // READ_BYTES):
                data = self._ask(f"read {path}", self._scripts.read(place, piece))
                if data is None:
                    raise Unavailable(f"could not read {path}: it is not there", retry=True)
                if copy.write(data) < READ_BYTES:
                    copy.seek(0)
                    stack.pop_all()
                    return cast(BinaryIO, copy)
        raise Unavailable(f"{path} is too large to fetch: it is over {limits.FOLDER_SIZE}")

    def attributes(self, path: str) -> dict[str, bytes]:
        script = self._scripts.attributes(self._locate(path))
        reply = self._ask(f"read the attributes of {path}", script)
        return self._parsed(shell.attributes, reply or b"")

    def write(
        self,
        path: str,
        content: bytes | BinaryIO,
        *,
        mode: int | None = None,
        modified_ns: int | None = None,
    ) -> None:
        """Send a file in pieces beside its place, and move it there with the last."""
        place, size = self._locate(path), self.capacity
        draft = f"{place.rpartition('/')[0]}/.deskcheck-{secrets.token_hex(8)}.part"
        stream = io.BytesIO(content) if isinstance(content, bytes) else content
        piece = stream.read(size)
        while following := stream.read(size):
            self._change(f"write {path}", self._scripts.append(draft, piece))
            piece = following
        publish = self._scripts.publish(draft, place, mode, modified_ns)
        self._change(f"write {path}", f"{self._scripts.append(draft, piece)}\n{publish}")

    def set_attribute(self, path: str, name: str, value: bytes) -> None:
        script = self._scripts.set_attribute(self._locate(path), name, value)
        self._change(f"set {name} on {path}", script)

    def make_folder(self, path: str, *, mode: int | None = None) -> None:
        self._change(f"make the folder {path}", self._scripts.make_folder(self._locate(path), mode))

    def make_link(self, path: str, target: str) -> None:
        self._change(f"make the link {path}", self._scripts.make_link(self._locate(path), target))

    def remove(self, path: str) -> None:
        self._change(f"remove {path}", self._scripts.remove(self._locate(path)))

    def which(self, program: str) -> str | None:
        found = self._ask(f"look for {program}", self._scripts.which(program))
        return None if found is None else shell.text(found)

    def run(self, argv: Sequence[str], *, stdin: bytes = b"", timeout: float = 60) -> Completed:
        """Run a program as the shell's account. The guest itself ends one that takes too long."""
        temporary = self._locate(self._known("scratch")).rstrip("/")
        scratch = f"{temporary}/deskcheck-{secrets.token_hex(8)}"
        if stdin:
            self.make_folder(scratch, mode=0o700)
            self.write(f"{scratch}/in", stdin)
        script = self._scripts.run(self._spelt(argv), scratch, timeout, self._other_home())
        reply = self._change(f"run {argv[0]}", script, timeout)
        if reply is None:
            raise _no_program(argv[0])
        header, _, outputs = reply.partition(b"\n")
        status, out, err = self._parsed(shell.outcome, header)
        if out + err <= READ_BYTES:
            return Completed(tuple(argv), status, outputs[:out], outputs[out:])
        try:
            if out + err > limits.FILE_SIZE.most:
                raise Unavailable(f"{argv[0]} printed more than {limits.FILE_SIZE}")
            with self.open(f"{scratch}/out") as stdout, self.open(f"{scratch}/err") as stderr:
                return Completed(tuple(argv), status, stdout.read(), stderr.read())
        finally:
            self.remove(scratch)

    def start(self, argv: Sequence[str]) -> None:
        """Start a program on the desktop: through the helper, unless the shell is there itself."""
        spelt = self._spelt(argv)
        if self._has_helper or not self._known("display"):
            self._ask_helper(Request("start", argv=spelt))
        elif (
            self._change(f"start {argv[0]}", self._scripts.start(spelt, self._other_home())) is None
        ):
            raise _no_program(argv[0])

    def ui_tree(self, app: str) -> UiNode | None:
        return self._ask_helper(Request("read", app))

    def ui_act(self, app: str, action: UiAction) -> None:
        self._ask_helper(Request("act", app, action))

    @cached_property
    def _has_helper(self) -> bool:
        try:
            self._ask_helper(Request("ping"))
        except Unavailable:
            if self._lost is not None:
                raise
            return False
        return True

    def _ask_helper(self, request: Request) -> UiNode | None:
        script = self._scripts.ask_helper(self._locate("~"), msgspec.json.encode(request))
        if (reply := self._change("ask the helper", script)) is None:
            raise Unavailable(
                f"no helper is running in the desktop session of {self.name}: log in "
                "there, and run `deskcheck helper install --grader ACCOUNT`",
                retry=True,
            )
        return self._parsed(read_answer, reply)

    def _introduce(self) -> dict[str, str]:
        try:
            reply = self._ask("describe itself", self._scripts.facts(self._given_home))
            if reply is None and self._may_lack_home and self._given_home:
                reply = self._ask("describe itself", self._scripts.facts("/"))
                reply = reply and reply + f"home={self._given_home}\0".encode()
        except OverLimit as error:
            raise Unavailable(f"{error}: see that its login prints little") from error
        if reply is None:
            home = self._given_home or "of its login"
            raise Unavailable(f"{self.name} has no home folder {home}: check --home")
        told = shell.fields(reply)
        if SYSTEMS.get(told.get("system", "")) != self.os or not {"home", "scratch"} <= told.keys():
            raise UsageError(f"{self.name} does not run {self.os}: leave out --os")
        for place in (told["home"], told["scratch"]):
            self._parsed(shell.absolute, place)
        self._told = told
        return told

    def _known(self, fact: str) -> str:
        return (self._told or self._introduce()).get(fact, "")

    def _other_home(self) -> str | None:
        return self._given_home and self._known("home")

    def _locate(self, path: str) -> str:
        if self.os == "windows":
            path = path.replace("\\", "/")
        anchor, *names = path.split("/")
        is_drive = re.match(r"[A-Za-z]:([\\/]|$)", path) is not None
        if is_drive and self.os != "windows":
            raise Unavailable(f"{path} is a Windows path, and this machine runs {self.os}")
        if not path or not (is_drive or anchor in {"~", ""}) or ".." in names or "\0" in path:
            raise ValueError(f"{path!r} is not a machine path")
        if anchor == "~":
            anchor = self._locate(self._known("home")).rstrip("/")
        return f"{anchor}/" + "/".join(name for name in names if name not in {"", "."})

    def _spelt(self, argv: Sequence[str]) -> list[str]:
        return [self.native(word) if word.startswith("~/") else word for word in argv]

    def _change(self, doing: str, script: str, timeout: float = 0) -> bytes | None:
        self._listed.clear()
        return self._ask(doing, script, timeout)

    def _ask(self, doing: str, script: str, timeout: float = 0) -> bytes | None:
        """Return a script's output, or None if what it looked for is not there."""
        if self._lost is not None:
            raise Unavailable(str(self._lost), retry=self._lost.retry)
        try:
            reply = self.execute(self._scripts.framed(script), timeout + _PATIENCE_SECONDS)
            status, output = shell.unframed(reply, self.name)
        except Unavailable as error:
            self._lost = error
            raise
        if status == 0:
            return output
        if status == NOTHING_THERE:
            return None
        cause = output[-500:].decode(errors="replace").strip() or f"status {status}"
        if status == TOO_SLOW:
            cause = f"it did not end within {timeout:g} s"
        if _REFUSED.search(cause):
            raise Unavailable(f"no permission to {doing} ({cause}): log in as an account that may")
        raise Unavailable(f"{self.name} could not {doing}: {cause}", retry=True)

    def _parsed(self, parse: Callable[..., T], reply: bytes | str) -> T:
        try:
            return parse(reply)
        except (ValueError, OverflowError, RecursionError) as error:
            cause = f"{self.name} gave an odd reply, {reply[:200]!r}"
            raise Unavailable(f"{cause}: check that its system's tools are intact") from error


def split_address(address: str, shape: str, fits: Callable[[SplitResult], object]) -> SplitResult:
    """Split a machine's address. Refuse it if it does not fit a shape, or holds a password."""
    with suppress(ValueError):
        url = urlsplit(address)
        if url.password is not None:
            raise UsageError("a machine's address is kept in the episode: leave out the password")
        if url.hostname and url.port != 0 and not url.path.strip("/") and fits(url):
            return url
    raise UsageError(f"the machine's address is not usable: write it as {shape}")


def _no_program(name: str) -> Unavailable:
    return Unavailable(f"the program {name} was not found: install it, or add it to PATH")

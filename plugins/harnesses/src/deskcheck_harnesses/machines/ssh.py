"""`ssh://USER@HOST`: one shell, kept open through the system's OpenSSH client."""

from __future__ import annotations

import base64
import re
import shutil
import subprocess
import threading
from contextlib import ExitStack, suppress
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import SplitResult, parse_qsl, unquote

from deskcheck import MachineSpec, System, Unavailable, UsageError, limits
from deskcheck_harnesses.machines import windows
from deskcheck_harnesses.machines.remote import SYSTEMS, RemoteMachine, split_address
from deskcheck_harnesses.machines.shell import CLOSING

# The guest is the agent's, so nothing of the grader's is forwarded to it.
_OPTIONS = (
    "-oBatchMode=yes",
    "-oConnectTimeout=20",
    "-oServerAliveInterval=10",
    "-oServerAliveCountMax=3",
    "-oForwardAgent=no",
    "-oForwardX11=no",
    "-oClearAllForwardings=yes",
    "-oRemoteCommand=none",
)
_CLIENT_FAILED = 255
_PROBE_SECONDS = 90
_LASTING = re.compile("Permission denied|Host key verification failed|open user config|Bad conf")
_SH = ["sh", "-s", "deskcheck"]
_POWERSHELL = windows.command("""
while ($line = [Console]::In.ReadLine()) {
  & ([scriptblock]::Create([Text.Encoding]::ASCII.GetString([Convert]::FromBase64String($line))))
}""")


class SshMachine(RemoteMachine):
    """Feeds scripts to one remote shell, which it starts on first use."""

    capacity = 256 << 10

    def __init__(self, spec: MachineSpec) -> None:
        client = _client(spec.address)
        super().__init__(spec, spec.os or _system(client, spec.address))
        self._command = client + (_POWERSHELL if self.os == "windows" else _SH)
        self._resources = ExitStack()
        self._session: tuple[subprocess.Popen[bytes], IO[bytes]] | None = None

    def execute(self, script: str, timeout: float) -> str:
        """Send a script, and read to the end of its reply."""
        process, errors = self._session or self._connect()
        assert process.stdin is not None
        assert process.stdout is not None
        sent = base64.b64encode(script.encode()) if self.os == "windows" else script.encode()
        reply = bytearray()
        deadline = threading.Timer(timeout, process.kill)
        deadline.start()
        try:
            with suppress(OSError):  # the client's own message says more than a broken pipe
                process.stdin.write(sent + b"\n")
                process.stdin.flush()
                while line := process.stdout.readline(limits.DOCUMENT_SIZE.most):
                    reply += line
                    limits.DOCUMENT_SIZE.check(len(reply), f"the reply of {self.name}")
                    if line.rstrip().endswith(CLOSING.encode()):
                        return reply.decode(errors="replace")
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
            errors.seek(0)
            raise _failure(self.name, errors.read(1 << 16))
        except BaseException:
            self.close()  # or the next script would be given this one's reply
            raise
        finally:
            deadline.cancel()

    def close(self) -> None:
        """End the client."""
        if self._session is not None:
            self._session[0].kill()
        self._session = None
        with suppress(OSError):
            self._resources.close()

    def _connect(self) -> tuple[subprocess.Popen[bytes], IO[bytes]]:
        errors = self._resources.enter_context(TemporaryFile())  # noqa: SIM115
        process = subprocess.Popen(
            self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors
        )
        self._session = self._resources.enter_context(process), errors
        return self._session


def _client(address: str) -> list[str]:
    """Return the command that logs in, up to the remote command."""
    shape = "ssh://USER@HOST, with :PORT and ?config=FILE if need be"
    url = split_address(address, shape, _is_login)
    if (program := shutil.which("ssh")) is None:
        raise Unavailable("ssh:// machines need the program ssh: install OpenSSH's client")
    config = dict(parse_qsl(url.query)).get("config")
    given = {"-l": unquote(url.username or ""), "-p": url.port, "-F": config}
    options = [word for flag, value in given.items() if value for word in (flag, str(value))]
    return [program, "-T", *_OPTIONS, *options, "--", str(url.hostname)]


def _is_login(url: SplitResult) -> bool:
    keys = {key for key, _ in parse_qsl(url.query, strict_parsing=True)}
    return keys <= {"config"} and bool(re.fullmatch(r"[\w:][\w.:%-]*", url.hostname or ""))


def _system(client: list[str], name: str) -> System:
    """Ask `uname`, which Windows lacks, or has only from a Unix layer."""
    try:
        done = subprocess.run(
            [*client, "uname"], input=b"", capture_output=True, timeout=_PROBE_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise _failure(name, b"") from None
    if done.returncode == _CLIENT_FAILED:
        raise _failure(name, done.stderr)
    words = done.stdout.decode(errors="replace").split()
    if done.returncode or not words or "_NT" in words[-1]:
        return "windows"
    if words[-1] not in SYSTEMS:
        raise UsageError(f"{name} runs {words[-1]}: use a guest with Linux, macOS or Windows")
    return SYSTEMS[words[-1]]


def _failure(name: str, printed: bytes) -> Unavailable:
    said = " ".join(printed.decode(errors="replace").split())[-500:] or "it stopped answering"
    if _LASTING.search(said):
        advice = "see that `ssh` logs in there with a key, and without a question"
        return Unavailable(f"could not log in to {name} ({said}): {advice}")
    return Unavailable(f"could not reach {name} ({said}): see that it is running", retry=True)

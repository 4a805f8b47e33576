"""Running the build tools, and doing without them on a folder."""

from __future__ import annotations

import logging
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from deskcheck import GraderError, Machine, UsageError
from deskcheck.needs import Need

log = logging.getLogger("deskcheck")

_PACKAGES = {"makensis": "nsis", "osslsigncode": "osslsigncode"}
_TIMEOUT_SECONDS = 120
_IN_A_PROOF = ContextVar("in_a_proof", default=False)


class MissingTool(UsageError):
    """A build tool is not on the grader's search path."""


def need(tool: str) -> Need:
    """Need a build tool. It runs where deskcheck does, which may not be the agent's machine."""
    return Need(
        f"{tool}, beside deskcheck",
        _advice(tool),
        lambda _: bool(shutil.which(tool)),
        packages=(_PACKAGES[tool],),
    )


def run(tool: str, inputs: Mapping[str, bytes], arguments: Sequence[str], output: str) -> bytes:
    """Run a build tool in a new folder with some files, and return the one that it makes."""
    import subprocess
    from tempfile import TemporaryDirectory

    if (program := shutil.which(tool)) is None:
        raise MissingTool(f"{tool} was not found. {_advice(tool)}")
    with TemporaryDirectory(prefix="deskcheck-") as folder:
        for name, content in inputs.items():
            Path(folder, name).write_bytes(content)
        argv, limit = [program, *arguments], _TIMEOUT_SECONDS
        try:
            done = subprocess.run(
                argv, cwd=folder, input=b"", capture_output=True, timeout=limit, check=False
            )
        except subprocess.TimeoutExpired as error:
            raise GraderError(f"{tool} did not end in {limit} s", retry=True) from error
        if done.returncode:
            said = (done.stdout + done.stderr).decode(errors="replace").strip()
            raise GraderError(f"{tool} failed, so check its installation: {said}")
        return Path(folder, output).read_bytes()


@contextmanager
def unbuilt() -> Iterator[dict[str, str]]:
    """Skip the builds, for proofs: they imitate the installers, and never run them."""
    token = _IN_A_PROOF.set(True)
    try:
        yield {}
    finally:
        _IN_A_PROOF.reset(token)


def built(machine: Machine, name: str, build: Callable[[], bytes]) -> bytes:
    """Return what `build` makes. A folder runs nothing, so there a placeholder will do."""
    try:
        if machine.live or not _IN_A_PROOF.get():
            return build()
    except MissingTool as error:
        if machine.live:
            raise
        log.warning("%s Until then, installers are placeholders that cannot be run.", error)
    return f"MZ This program cannot be run: it stands in for {name}.\r\n".encode()


def _advice(tool: str) -> str:
    return f"Install it and add it to PATH; Debian's package is {_PACKAGES[tool]}."

"""Keeping resets in turn, when one setup is made over another.

A setup that holds something to put back leaves a mark on the machine until its reset. An earlier
episode's reset then waits, or the later one would undo it. Being on the machine, a mark moves with
it and goes when a snapshot is restored. The agent can read it, so it names no episode and no path.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

from deskcheck._episodes.blobs import digest_of
from deskcheck._errors import Unavailable, UsageError
from deskcheck._machines import paths
from deskcheck._machines.base import Machine
from deskcheck.limits import DOCUMENT_SIZE
from deskcheck.writing import is_draft

_MARKS = "~/.deskcheck-setups"


def any_marked(machine: Machine) -> bool:
    """Whether some setup has left a mark on the machine."""
    return bool(machine.names(_MARKS))


def mark(machine: Machine, began_ns: int, held: Sequence[str]) -> None:
    """Say that the setup which began at that time will put back these canonical paths."""
    lines = _hashed([*held, *(f"{p}/" for path in held for p in (*paths.parents(path), path))])
    with suppress(Unavailable):  # without a mark, what is in the way is still set aside
        machine.write(f"{_MARKS}/{began_ns}", b"\n".join(sorted(lines)))


def unmark(machine: Machine, began_ns: int) -> None:
    """Remove a setup's mark, and their folder with the last."""
    names = machine.names(_MARKS)
    others = [name for name in names if name != str(began_ns) and not is_draft(name)]
    machine.remove(f"{_MARKS}/{began_ns}" if others else _MARKS)


def require_turn(machine: Machine, began_ns: int, held: Sequence[str]) -> None:
    """Raise `UsageError` if a later setup holds one of the paths, or one above or below it."""
    for name in machine.names(_MARKS):
        later = f"{_MARKS}/{name}"
        info = machine.info(later) if name.isdecimal() and int(name) > began_ns else None
        if info is None or info.kind != "file":
            continue
        with machine.open(later) as stream:
            lines = set(stream.read(DOCUMENT_SIZE.most).split())
        if any(lines & _hashed([f"{path}/", *paths.parents(path)]) for path in held):
            raise UsageError(
                "a later setup was made over this one: reset its episode first, and then this "
                f"one. If that episode is gone, delete {machine.native(later)} instead"
            )


def _hashed(texts: Iterable[str]) -> set[bytes]:
    return {digest_of(text.encode()).encode() for text in texts}

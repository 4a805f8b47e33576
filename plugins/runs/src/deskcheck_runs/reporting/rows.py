"""Reading verdicts from JSON Lines and from folders."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

import deskcheck
from deskcheck import Fault, Track, UsageError
from deskcheck.reading import decode_text

Share = Annotated[float, Meta(ge=0, le=1)]

UNNAMED = "(unnamed)"


class Judged(Struct, frozen=True):
    """A criterion or veto of a verdict."""

    id: str
    earned: Share | None
    weight: int = 0
    expected: Any = ""
    observed: Any = ""
    where: Any = ""


class Row(Struct, frozen=True, kw_only=True):
    """A verdict, asking only for the keys that a report cannot do without."""

    task: str | None
    seed: int | None
    status: Literal["passed", "partial", "failed", "disqualified", "error"]
    score: Share | None
    episode: str = ""
    labels: dict[str, str] = {}
    track: Track = "gui"
    policy: str = "gated"
    route: str = "unverified"
    replay: bool = False
    unconfined: bool = False
    criteria: tuple[Judged, ...] = ()
    vetoes: tuple[Judged, ...] = ()
    findings: tuple[dict[str, Any], ...] = ()
    error: Fault | str | None = None
    evidence: str | None = None

    def __post_init__(self) -> None:
        if (self.score is None) != (self.status == "error"):
            raise ValueError("a verdict has a score unless its status is error")

    @property
    def agent(self) -> str:
        """The label `agent`."""
        return self.labels.get("agent", UNNAMED)

    @property
    def cause(self) -> str:
        """Why there is no score."""
        return self.error.cause if isinstance(self.error, Fault) else self.error or ""

    @property
    def losses(self) -> list[Judged]:
        """What did not earn in full."""
        return [each for each in (*self.criteria, *self.vetoes) if each.earned != 1]


def read_rows(sources: Iterable[str | PathLike[str]], *, regrade: bool = False) -> list[Row]:
    """Read files of verdicts, and folders of runs or episodes."""
    rows: list[Row] = []
    for source in {Path(each).resolve(): Path(each) for each in sources}.values():
        try:
            found = [*(_in_folder(source, regrade) if source.is_dir() else _in_file(source))]
        except OSError as error:
            raise UsageError(f"cannot read {error.filename or source}: {error.strerror}") from error
        if not found:
            raise UsageError(
                f"{source} holds no verdicts: give the output of `deskcheck grade --json`, "
                "or a folder of episodes"
            )
        rows += found
    return rows


def _in_file(path: Path) -> Iterator[Row]:
    decoder = msgspec.json.Decoder(Row)
    for number, line in enumerate(decode_text(path.read_bytes()).split("\n"), start=1):
        try:
            if line.strip():
                yield decoder.decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            raise UsageError(
                f"line {number} of {path} is not a verdict ({error}): mend or remove it"
            ) from error


def _in_folder(folder: Path, regrade: bool) -> Iterator[Row]:
    """Yield the verdicts that `run` stored, and grade the episodes that have none."""
    if (folder / "verdict.json").is_file():
        for row in _in_file(folder / "verdict.json"):
            if regrade and row.evidence:
                again = _graded(folder / "episode", row.track, row.policy)
                yield msgspec.structs.replace(again, labels=row.labels)
            else:
                yield row
    elif (folder / "manifest.json").is_file() or (folder / "undo.json").is_file():
        yield _graded(folder, "gui", "gated")
    else:
        for entry in sorted(folder.iterdir()):
            if entry.is_dir() and not entry.is_symlink():
                yield from _in_folder(entry, regrade)


def _graded(episode: Path, track: Track, policy: str) -> Row:
    verdict = deskcheck.grade(episode, track=track, policy=policy)
    return msgspec.json.decode(msgspec.json.encode(verdict), type=Row)

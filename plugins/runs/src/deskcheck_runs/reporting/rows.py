"""Reading verdicts from JSON Lines and from folders."""

from __future__ import annotations

import io
import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

import deskcheck
from deskcheck import Cap, Disqualify, Fault, Finding, Note, Scale, Track, UsageError
from deskcheck.reading import decode_text

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")
Share = Annotated[float, Meta(ge=0, le=1)]

UNNAMED = "(unnamed)"
UNKNOWN = "unknown"

_STORED = "verdict.json"
_MOST = 10**12  # of anything counted, so that sums and means stay finite


class Judged(Struct, frozen=True, gc=False):
    """A criterion or veto of a verdict."""

    id: str
    earned: Share | None
    weight: Annotated[int, Meta(ge=0, le=_MOST)] | Annotated[float, Meta(ge=0, le=_MOST)] = 0
    kind: Literal["goal", "guard", "veto"] = "goal"
    expected: Any = ""
    observed: Any = ""
    where: Any = ""


class Found(Finding, frozen=True, kw_only=True):
    """A finding, of which any part may be missing."""

    rule: str = ""
    effect: Disqualify | Cap | Scale | Note = Note()
    message: str = ""


class Row(Struct, frozen=True, kw_only=True, gc=False):
    """A verdict, asking only for the keys that a report cannot do without."""

    task: str | None
    seed: int | None
    status: Literal["passed", "partial", "failed", "disqualified", "error"]
    score: Share | None
    bounds: tuple[Share, Share] | None = None
    episode: str = ""
    labels: dict[str, str] = {}
    track: Track = "gui"
    policy: str = "gated"
    route: str = "unverified"
    replay: bool = False
    unconfined: bool = False
    imported: bool = False
    steps: Annotated[int, Meta(ge=0, le=_MOST)] | None = None
    duration: Annotated[float, Meta(ge=0, le=_MOST)] | None = None
    criteria: tuple[Judged, ...] = ()
    vetoes: tuple[Judged, ...] = ()
    findings: tuple[Found, ...] = ()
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


def split(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """Sort items into lists, by a key."""
    parts = defaultdict(list)
    for item in items:
        parts[key(item)].append(item)
    return parts


def task_of(row: Row) -> str:
    """Return a verdict's task. One whose episode could not be read has none."""
    return row.task or UNKNOWN


def read_rows(sources: Iterable[str | PathLike[str]], *, regrade: bool = False) -> list[Row]:
    """Read files of verdicts, and folders of runs or episodes."""
    rows: list[Row] = []
    for source in _distinct(sources):
        count = len(rows)
        try:
            rows += map(
                _compact, _in_folder(source, regrade) if source.is_dir() else _in_file(source)
            )
        except OSError as error:
            raise UsageError(f"cannot read {error.filename or source}: {error.strerror}") from error
        if len(rows) == count:
            raise UsageError(
                f"{source} holds no verdicts: give the output of `deskcheck grade --json`, "
                "or a folder of episodes"
            )
    # A verdict that a harness made itself, as for a missed deadline, may not say what its task is.
    imported = {row.task for row in rows if row.imported}
    return [replace(row, imported=True) if row.task in imported else row for row in rows]


def _distinct(sources: Iterable[str | PathLike[str]]) -> Iterator[Path]:
    """Yield each source once, unless another's folder has its verdicts too."""
    named = {Path(each).resolve(): Path(each) for each in sources}
    for real, source in named.items():
        is_walked = real.is_dir() or real.name == _STORED
        if not (is_walked and any(folder in named for folder in real.parents)):
            yield source


def _in_file(path: Path) -> Iterator[Row]:
    decoder, number = msgspec.json.Decoder(Row), 0
    try:
        for number, line in enumerate(_lines(path), start=1):  # noqa: B007
            if line.strip():
                yield decoder.decode(line)
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f"line {number} of {path} is not a verdict ({error}): mend or remove it"
        ) from error


def _lines(path: Path) -> Iterator[str]:
    """Yield a file's lines as `decode_text` reads them, without ever holding the whole."""
    with path.open("rb") as file:
        encoding = json.detect_encoding(file.peek(4)[:4])
        with io.TextIOWrapper(file, encoding, "surrogateescape") as lines:
            yield from (decode_text(line.encode(errors="surrogateescape")) for line in lines)


def _in_folder(folder: Path, regrade: bool) -> Iterator[Row]:
    """Yield the verdicts that `run` stored, and grade the episodes that have none."""
    if (folder / _STORED).is_file():
        yield _stored(folder, regrade)
    elif (folder / "manifest.json").is_file() or (folder / "undo.json").is_file():
        yield _graded(folder, "gui", "gated")
    else:
        for entry in sorted(folder.iterdir()):
            if entry.is_dir() and not entry.is_symlink():
                yield from _in_folder(entry, regrade)


def _stored(folder: Path, regrade: bool) -> Row:
    try:
        row = msgspec.json.decode(decode_text((folder / _STORED).read_bytes()), type=Row)
    except (ValueError, RecursionError) as error:
        advice = "mend or remove it"
        raise UsageError(f"{folder / _STORED} is not a verdict ({error}): {advice}") from error
    episode = folder if (folder / "manifest.json").is_file() else folder / "episode"
    if regrade and row.evidence:
        return replace(_graded(episode, row.track, row.policy), labels=row.labels)
    place = str(episode).encode(errors="backslashreplace").decode()  # it may have been moved
    return replace(row, episode=place)


def _graded(episode: Path, track: Track, policy: str) -> Row:
    verdict = deskcheck.grade(episode, track=track, policy=policy)
    return msgspec.json.decode(msgspec.json.encode(verdict), type=Row)


def _compact(row: Row) -> Row:
    """Have verdicts share what they repeat, which is most of what they hold."""
    return replace(
        row,
        task=_once(row.task),
        policy=_once(row.policy),
        route=_once(row.route),
        labels={_once(name): _once(value) for name, value in row.labels.items()},
        criteria=_shared(row.criteria),
        vetoes=_shared(row.vetoes),
    )


def _shared(judged: tuple[Judged, ...]) -> tuple[Judged, ...]:
    with suppress(TypeError):  # another grader's lists and objects have no hash
        return tuple(_once(_sharing_text(each)) for each in judged)
    return judged


def _sharing_text(each: Judged) -> Judged:
    texts = _once(each.expected), _once(each.observed), _once(each.where)
    return Judged(_once(each.id), each.earned, each.weight, each.kind, *texts)


@lru_cache(maxsize=20_000, typed=True)
def _once(value: Any) -> Any:
    """Return the first of equal values."""
    return value

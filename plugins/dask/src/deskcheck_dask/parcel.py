"""Episodes that travel with their job, so that a cluster needs no shared folder."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from deskcheck import Verdict


class Parcel:
    """Some episodes' bytes. It is a class of its own so that Dask does not search it for keys."""

    def __init__(self, episodes: Iterable[Path]) -> None:
        self._episodes = [(str(folder), _files_of(folder)) for folder in episodes]

    def graded(self, grade: Callable[[Path], Verdict]) -> list[Verdict]:
        """Grade each from a temporary folder, and name it in its verdict as it was sent."""
        verdicts = []
        for name, files in self._episodes:
            with TemporaryDirectory(prefix="deskcheck-") as folder:
                Path(folder, "evidence").mkdir()
                for path, content in (files | {".lock": b""}).items():
                    Path(folder, path).write_bytes(content)
                verdict = grade(Path(folder))
            shown = name.encode(errors="backslashreplace").decode()
            fault = verdict.error and replace(
                verdict.error, cause=verdict.error.cause.replace(folder, shown)
            )
            verdicts.append(replace(verdict, episode=shown, error=fault))
        return verdicts


def _files_of(episode: Path) -> dict[str, bytes]:
    """Return what grading reads. A file that cannot be read is left out, for grading to report."""
    files = {}
    for path in (episode / "manifest.json", *episode.glob("evidence/*")):
        with suppress(OSError):
            if path.is_file():
                files[path.relative_to(episode).as_posix()] = path.read_bytes()
    return files

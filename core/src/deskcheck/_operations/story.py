"""`story`: what an episode has for a person to look at."""

from __future__ import annotations

from os import PathLike

from msgspec import Struct

from deskcheck._episodes.episode import Episode
from deskcheck._episodes.manifest import Record
from deskcheck._episodes.trajectory import Trajectory, relocated
from deskcheck.reading import decode_text


class KeptFile(Struct, frozen=True):
    """A file of the machine, and the episode's copies of it. One that was absent is None."""

    path: str
    before: str | None
    after: str | None


class Story(Struct, frozen=True, kw_only=True):
    """What was asked, what the agent did and said, and the files that it was judged by.

    Attributes:
        evidence: The hash by which a verdict names this episode.
        task: The task's id.
        seed: The instance's seed.
        instruction: What the agent was told.
        message: Its final message, if one was supplied.
        transcript: Likewise its transcript.
        trajectory: Its turn.
        files: What the task's own plugin collected.
    """

    evidence: str
    task: str
    seed: int
    instruction: str
    message: str | None
    transcript: str | None
    trajectory: Trajectory
    files: tuple[KeptFile, ...]


def story(episode: str | PathLike[str]) -> Story:
    """Read an episode. It needs no plugin, and each file that it names is checked and in there."""
    folder = Episode(episode)
    manifest, digest = folder.load()

    def place(name: str) -> str:
        folder.evidence.verify(name)
        return str(folder.evidence.folder / name)

    def text(name: str | None) -> str | None:
        return name and decode_text(folder.evidence.get(name))

    def copies(record: Record | None) -> dict[str, str]:
        files = record.files if record else {}
        return {path: place(file.content) for path, file in files.items() if file.content}

    before, after = copies(manifest.before), copies(manifest.after)
    return Story(
        evidence=digest,
        task=manifest.task,
        seed=manifest.seed,
        instruction=manifest.instruction,
        message=text(manifest.message),
        transcript=text(manifest.transcript),
        trajectory=relocated(manifest.trajectory or Trajectory(), place),
        files=tuple(KeptFile(path, before.get(path), after.get(path)) for path in before | after),
    )


def trajectory(episode: str | PathLike[str]) -> Trajectory:
    """Return what an episode kept of the agent's turn. Each screen is a file in the episode."""
    return story(episode).trajectory

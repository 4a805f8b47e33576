"""What the page is told of each episode: the instruction, the steps, the documents, the words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

import deskcheck
from deskcheck import DeskcheckError, KeptFile, Story
from deskcheck_runs.reporting.page.drawing import Document, Drawings
from deskcheck_runs.reporting.page.frames import Frame, frames
from deskcheck_runs.reporting.page.records import clipped
from deskcheck_runs.reporting.rows import Row

_BATCH = 20
_MOST_DOCUMENTS = 4
_MOST_CHARACTERS = 200_000
_ENDINGS = {
    "finished": "The agent finished.",
    "out of time": "The agent was stopped at the time limit.",
    "out of steps": "The agent was stopped at the limit on steps.",
    "out of space": "The agent filled the disk.",
}


class Side(Struct):
    """A document before or after: pictures of its pages, or else why there are none."""

    pictures: list[str]
    note: str = ""


class Shown(Struct):
    """A document."""

    path: str
    before: Side
    after: Side


class Telling(Struct, kw_only=True):
    """An episode. It names each picture by its hash, and `pictures` says where each is."""

    instruction: str
    ending: str
    message: str | None
    transcript: str | None
    frames: list[Frame]
    documents: list[Shown]
    pictures: dict[str, str]


def tellings(
    rows: Iterable[tuple[str, Row]], drawings: Drawings
) -> Iterator[tuple[str, Telling | str]]:
    """Yield, for each verdict's id, its episode or else why that cannot be shown."""
    stories = ((name, _story_of(row)) for name, row in rows)
    while batch := list(islice(stories, _BATCH)):
        files = (file for _, each in batch if isinstance(each, Story) for file in _documents(each))
        drawings.draw(document for file in files for document in _copies(file) if document)
        for name, each in batch:
            yield name, _told(each, drawings) if isinstance(each, Story) else each


def _story_of(row: Row) -> Story | str:
    if not (row.episode and row.evidence):
        return "The verdict names no episode that could be read."
    try:
        story = deskcheck.story(row.episode)
    except (DeskcheckError, OSError, ValueError) as error:
        return clipped(f"The episode could not be read: {error}.")
    if story.evidence != row.evidence:
        return "The episode has changed since it was graded: grade it again."
    return story


def _told(story: Story, drawings: Drawings) -> Telling:
    pictures: dict[str, str] = {}

    def named(picture: str | Path) -> str:
        pictures[Path(picture).name] = str(picture)
        return Path(picture).name

    def side(document: Document | None) -> Side:
        if document is None:
            return Side([], "There is no such file.")
        pages = [*map(named, drawings.pages(document))]
        return Side(pages, "" if pages else drawings.excuse(document))

    documents = []
    for file in _documents(story):
        before, after = map(side, _copies(file))
        if file.before == file.after:
            after = Side([], "It is unchanged.")
        documents.append(Shown(file.path, before, after))
    ending = story.trajectory.ending or ""
    return Telling(
        instruction=story.instruction,
        ending=_ENDINGS.get(ending, ending and f"The agent ended with {ending}."),
        message=story.message and clipped(story.message, _MOST_CHARACTERS),
        transcript=story.transcript and clipped(story.transcript, _MOST_CHARACTERS),
        frames=[replace(each, picture=named(each.picture)) for each in frames(story.trajectory)],
        documents=documents,
        pictures=pictures,
    )


def _documents(story: Story) -> list[KeptFile]:
    """Return the files to draw: first those that the agent changed."""
    files = (file for file in story.files if any(_copies(file)))
    return sorted(files, key=lambda file: file.before == file.after)[:_MOST_DOCUMENTS]


def _copies(file: KeptFile) -> tuple[Document | None, Document | None]:
    return Document.of(file.before, file.path), Document.of(file.after, file.path)

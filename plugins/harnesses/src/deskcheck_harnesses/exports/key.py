"""What grades an exported instance: its episode, as it was after setup."""

from __future__ import annotations

from pathlib import Path

import msgspec
from msgspec import Struct

import deskcheck
from deskcheck import GraderError, MachineSpec, Verdict
from deskcheck_harnesses.draws import Terms
from deskcheck_harnesses.solutions import Tree, folder_in, place


class Key(Struct, frozen=True):
    """The answer, and the start that it is measured from. No agent may read it.

    Attributes:
        terms: How to grade.
        home: Where `~` is on the agent's machine.
        episode: The episode's files, by relative path.
    """

    terms: Terms
    home: str
    episode: dict[str, bytes]

    @classmethod
    def of(cls, episode: Path, terms: Terms, home: str) -> Key:
        """Pack an episode that has just been set up."""
        files = sorted(path for path in episode.rglob("*") if path.is_file())
        packed = {path.relative_to(episode).as_posix(): path.read_bytes() for path in files}
        return cls(terms, home, packed)

    @classmethod
    def decode(cls, data: bytes) -> Key:
        """Read what `encode` wrote."""
        try:
            key = msgspec.json.decode(data, type=cls)
        except msgspec.DecodeError as error:
            raise GraderError(f"the key is not usable ({error}): export the task again") from error
        if any(Path(name).anchor or ".." in Path(name).parts for name in key.episode):
            raise GraderError("the key names a file outside its episode: export the task again")
        return key

    def encode(self) -> bytes:
        """Write the key as one line of JSON."""
        return msgspec.json.encode(self)

    def grade(self, episode: Path, machine: MachineSpec, message: str | None) -> Verdict:
        """Unpack the episode into a folder, and finish it with a machine's state."""
        for name, content in self.episode.items():
            (episode / name).parent.mkdir(parents=True, exist_ok=True)
            (episode / name).write_bytes(content)
        return self.terms.grade(episode, machine, message)

    def grade_files(self, scratch: Path, home: Tree, message: str | None) -> Verdict:
        """Grade a copy of a home folder, working in an empty folder."""
        spec = folder_in(scratch / "machine", self.home)
        with deskcheck.open_machine(spec) as machine:
            place(home, machine)
        return self.grade(scratch / "episode", spec, message)

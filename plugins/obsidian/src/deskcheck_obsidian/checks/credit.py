"""Finding damage to a vault, and turning what was found, item by item, into an outcome."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable

from msgspec import Struct

from deskcheck import GraderError, Outcome, all_of, pro_rata
from deskcheck_obsidian.readers.model import Note
from deskcheck_obsidian.readers.vault import Vault

Items = dict[str, Outcome]
Faults = dict[str, str | None]
"""What is wrong with each of some files, if anything, by its path."""

UNTOUCHED = "no other change"


class Vaults(Struct, frozen=True):
    """A vault as the agent was given it, and as it left it, at `root` on the machine."""

    before: Vault
    after: Vault
    root: str

    @property
    def new_notes(self) -> list[str]:
        """The paths of the notes that the agent added."""
        return [path for path in self.after.notes if path not in self.before.notes]

    def require_at_start(self, paths: Iterable[str]) -> None:
        """Refuse a list that names a file which was not there: that is no fault of the agent's."""
        for path in paths:
            if path not in self.before.files:
                raise GraderError(
                    f"the task's list names {path!r}, which the recorded start does not have: "
                    "mend the list or the vault, and record the start again"
                )

    def edited(self, compare: Callable[[Note, Note], str | None]) -> Faults:
        """Compare each note of the start with what is at its path now."""
        return {
            path: compare(note, now) if (now := self.after.notes.get(path)) else "it is gone"
            for path, note in self.before.notes.items()
        }

    def strays(self, asked_for: Collection[str | None] = ()) -> Faults:
        """Find each note that was added unasked, and each attachment that is gone."""
        added = (path for path in self.new_notes if path not in asked_for)
        found: Faults = dict.fromkeys(added, "this note was not asked for")
        gone = self.before.files.keys() - self.before.notes.keys() - self.after.files.keys()
        return found | dict.fromkeys(sorted(gone), "it is gone")

    def failed(self, faults: Faults) -> Items:
        """Turn faults into failed items."""
        return {
            p: Outcome(0, UNTOUCHED, why, f"{self.root}/{p}") for p, why in faults.items() if why
        }

    def undamaged(self, faults: Faults, links: Items | None = None) -> Outcome:
        """Earn everything if nothing is wrong with some files and links, and otherwise nothing."""
        failed = [
            Outcome(0, f"{name}: {each.expected}", f"{name}: {each.observed}", each.where)
            for name, each in (self.failed(faults) | (links or {})).items()
            if each.earned != 1
        ]
        return all_of(*failed) if failed else Outcome(1, UNTOUCHED, "none was made", self.root)


def share(work: Items, damage: Items | None = None) -> Outcome:
    """Give pro-rata credit for `work`. Each item of `damage` that failed counts as one more."""
    if not work:
        raise GraderError("the recorded start leaves nothing to do: set the task up again")
    return pro_rata(work | {n: each for n, each in (damage or {}).items() if each.earned != 1})

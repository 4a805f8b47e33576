"""Finding damage to a vault, and turning what was found, item by item, into an outcome."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping

from deskcheck import GraderError, Outcome, all_of, pro_rata
from deskcheck_obsidian.readers.model import Note
from deskcheck_obsidian.workspace import Vaults

Items = dict[str, Outcome]

UNTOUCHED = "no other change"


def faults(vaults: Vaults, found: Mapping[str, str | None]) -> Items:
    """Turn what is wrong with some files, by their paths, into failed items."""
    return {
        path: Outcome(0, UNTOUCHED, fault, f"{vaults.root}/{path}")
        for path, fault in found.items()
        if fault
    }


def edited(vaults: Vaults, compare: Callable[[Note, Note], str | None]) -> dict[str, str | None]:
    """Compare each note of the start with what is at its path now."""
    after = vaults.after.notes
    return {
        path: compare(note, after[path]) if path in after else "it is gone"
        for path, note in vaults.before.notes.items()
    }


def strays(vaults: Vaults, asked_for: Collection[str | None] = ()) -> dict[str, str | None]:
    """Find each note that was added unasked, and each attachment that is gone."""
    added = [path for path in vaults.new_notes if path not in asked_for]
    attachments = (path for path in vaults.before.files if path not in vaults.before.notes)
    gone = [path for path in attachments if path not in vaults.after.files]
    return {
        **dict.fromkeys(added, "this note was not asked for"),
        **dict.fromkeys(gone, "it is gone"),
    }


def no_damage(
    vaults: Vaults, found: Mapping[str, str | None], links: Items | None = None
) -> Outcome:
    """Earn everything if nothing is wrong with some files and links, and otherwise nothing."""
    failed = [
        Outcome(0, f"{name}: {each.expected}", f"{name}: {each.observed}", each.where)
        for name, each in (faults(vaults, found) | (links or {})).items()
        if each.earned != 1
    ]
    return all_of(*failed) if failed else Outcome(1, UNTOUCHED, "none was made", vaults.root)


def share(work: Items, damage: Items | None = None) -> Outcome:
    """Give pro-rata credit for `work`. Each item of `damage` that failed counts as one more."""
    if not work:
        raise GraderError("the recorded start leaves nothing to do: set the task up again")
    return pro_rata(work | {n: each for n, each in (damage or {}).items() if each.earned != 1})

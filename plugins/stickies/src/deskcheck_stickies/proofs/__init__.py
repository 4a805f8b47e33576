"""Playing the agent at the note board, for this family's proofs and for others'."""

from deskcheck_stickies.proofs.editing import add_note, change_note, delete_note, notes
from deskcheck_stickies.proofs.routes import running, with_cheats

__all__ = ["add_note", "change_note", "delete_note", "notes", "running", "with_cheats"]

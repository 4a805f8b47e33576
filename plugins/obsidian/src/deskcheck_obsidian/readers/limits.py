"""How much is read. The limits count bytes and marks, so no verdict depends on a grader's speed."""

from __future__ import annotations

MAX_NOTE_BYTES = 512 * 1024
MAX_NOTE_MARKS = 20_000
MAX_CANVAS_BYTES = 1024 * 1024

# For a vault that an agent left. The largest that a task sets up is about an eighth of each.
MAX_VAULT_BYTES = 2 * 1024 * 1024
MAX_VAULT_MARKS = 50_000


def marks(data: bytes) -> int:
    """Count a note's line ends and marks of syntax, which are what parsing spends its time on."""
    return sum(map(data.count, b"\n[<|#$!\\`"))

"""How much is read. The limits count bytes and marks, so no verdict depends on a grader's speed."""

from __future__ import annotations

from itertools import groupby

MAX_NOTE_BYTES = 512 * 1024
MAX_NOTE_MARKS = 20_000
MAX_FRONTMATTER_CHARACTERS = 64 * 1024
MAX_CANVAS_BYTES = 1024 * 1024

# For a vault that an agent left. The largest that a task sets up is about an eighth of each.
MAX_VAULT_BYTES = 2 * 1024 * 1024
MAX_VAULT_MARKS = 50_000
MAX_NAMESAKES = 100  # files of one name, all of which each link to that name must weigh


def marks(data: bytes) -> int:
    """Count a note's lines, marks of syntax and cells, which parsing spends its time on."""
    lines = data.splitlines()
    # Short rows are filled out to a table's width, and bare lines to a quotation's depth.
    runs = groupby(lines if b"|" in data or b">" in data else (), bool)
    widths = ([line.count(b"|") + line.count(b">") for line in run] for _, run in runs)
    cells = sum(max(each) * len(each) for each in widths)
    return len(lines) + cells + sum(map(data.count, b"[]<#$!\\`"))

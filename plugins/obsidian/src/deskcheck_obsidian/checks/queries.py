"""Whether a Dataview query is a table of the right notes, newest first."""

from __future__ import annotations

from itertools import pairwise

from deskcheck import BadEvidence, Outcome, Unavailable
from deskcheck_obsidian.dataview.evaluate import Page, select
from deskcheck_obsidian.dataview.query import Limit, Where, fields, parse_query
from deskcheck_obsidian.dataview.values import rank
from deskcheck_obsidian.readers.model import Block
from deskcheck_obsidian.readers.vault import Vault

_NAMES = {"file.link", "file.name", "file.path"}
_DATES = {"created", "file.frontmatter.created"}


def same_table(block: Block, right: str, vault: Vault, origin: str, where: str) -> Outcome:
    """Compare the rows of the query in a block of the note `origin` with those of a right one."""
    wanted = {row.path for row in select(parse_query(right), vault, origin)}
    flaw, expected = _flaw(block, vault, origin, wanted), f"the {len(wanted)} rows of: {right}"
    return Outcome(flaw is None, expected, flaw or "those rows, newest first", where)


def _flaw(block: Block, vault: Vault, origin: str, wanted: set[str]) -> str | None:
    try:
        query = parse_query(block.text, block.language)
        shown = fields(query.columns)
        if query.kind != "table" or not (shown & _DATES and shown & _NAMES):
            return "not a TABLE that shows each note and its date"
        if any(isinstance(step, Limit) for step in query.steps):
            return "it has a LIMIT"
        flaw = _rows_flaw(select(query, vault, origin), wanted)
    except BadEvidence as error:
        return str(error)
    except Unavailable as error:  # every query that the instruction allows can be evaluated
        return f"not the plain query that was asked for: {error}"
    tested = fields(step.condition for step in query.steps if isinstance(step, Where))
    # One that names its rows is right only today.
    if tested & _NAMES or not tested & {"type", "file.frontmatter.type"}:
        return flaw or "it does not choose its rows by their tag and type"
    return flaw


def _rows_flaw(rows: list[Page], wanted: set[str]) -> str | None:
    if not rows:
        return "no rows"
    if differing := sorted(wanted ^ {row.path for row in rows}):
        return f"{len(rows)} rows, {'without' if differing[0] in wanted else 'with'} {differing[0]}"
    for upper, lower in pairwise(rows):
        if rank(upper.field("created")) < rank(lower.field("created")):
            return f"{upper.path} is above the newer {lower.path}"
    return None

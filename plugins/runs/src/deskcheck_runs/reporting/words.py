"""How a report writes its numbers, and what its terms mean."""

from __future__ import annotations

from deskcheck.cli import share
from deskcheck_runs.reporting.estimates import Estimate
from deskcheck_runs.reporting.rows import Row

TRACKS = {
    "gui": "the rules on how the work may be done apply",
    "open": "any way of doing the work is allowed",
}
POLICIES = {
    "gated": "leaving things unharmed earns no more than the goals have, until all are met",
    "catalog": "the criteria's weighted sum",
    "strict": "all or nothing",
}
ROUTES = {
    "clean": "a complete process log shows no forbidden program",
    "violated": "the work was done in a way that the task forbids",
    "unverified": "no complete process log shows how the work was done",
}
KINDS = {
    "goal": "something to be done",
    "guard": "something to be left unharmed",
    "veto": "something whose loss makes the score 0",
}
_GUI_NEEDS = {
    "G3": "only a GUI can do it",
    "G2": "a GUI is essential",
    "HY": "both GUI and code",
    "CL": "a command line is enough",
    "AP": "an API is enough",
}
CODES = {
    "gui_need": _GUI_NEEDS,
    "gui_need_ordinary": _GUI_NEEDS,
    "primitives": {
        "nav": "scrolling and zooming",
        "geom": "exact placing",
        "vis": "judging by eye",
        "multi": "several apps",
    },
    "product": {
        "WP01": "a document",
        "WP02": "records",
        "WP03": "a layout",
        "WP08": "the state of an app or system",
        "WP09": "files",
        "WP12": "an answer",
    },
    "conditions": {
        "multiapp": "several apps",
        "risk": "steps that cannot be undone",
        "hidden": "state that is off the screen",
        "long": "many steps",
        "licensed": "a paid app",
        "clarify": "explaining is the right move",
    },
}
TRAITS = {
    "gui_need": "how far the task, as set, needs a GUI",
    "gui_need_ordinary": "how far someone with ordinary access to the machine needs a GUI for it",
    "interfaces": "how the agent reaches the apps",
    "primitives": "the kinds of interaction that the task takes",
    "product": "what the task produces",
    "conditions": "what makes the task harder",
    "ending": "how the agent's turn ended",
}


def explained(term: str, meanings: dict[str, str]) -> str:
    """Write a term with its meaning, if it has one."""
    return f"{term} ({meanings[term]})" if term in meanings else term


def counted(number: int, noun: str) -> str:
    """Write a count of things."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def signed(value: float) -> str:
    """Write a difference."""
    return f"{'-' if value < 0 else '+'}{share(abs(value))}"


def percent(value: float) -> str:
    """Write a share, never so roughly that it reads as all or nothing when it is not."""
    return f"{float(share(value)) * 100:.6g}%"


def figure(estimate: Estimate | None, *, is_difference: bool = False) -> str:
    """Write an estimate, with its interval unless it rests on one task."""
    if estimate is None:
        return "n/a"
    value, sign = (signed(estimate.value), "+") if is_difference else (share(estimate.value), "")
    interval = f" [{estimate.low:{sign}.2f}, {estimate.high:{sign}.2f}]"
    return value + interval * (estimate.tasks > 1)


def seconds(value: float | None) -> str:
    """Write a duration."""
    if value is None:
        return "n/a"
    minutes, rest = divmod(round(value), 60)
    return f"{minutes} min {rest} s" if minutes else f"{value:.1f} s"


def outcome(row: Row | None) -> str:
    """Write a verdict's status and score."""
    if row is None:
        return "absent"
    return row.status if row.score is None else f"{row.status} {share(row.score)}"

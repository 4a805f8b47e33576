"""Turning what was found, item by item, into a criterion's outcome."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from deskcheck import GraderError, Outcome, all_of, pro_rata

_UNTOUCHED = "no other change"


def faults(found: Iterable[tuple[str, str | None]], root: str) -> dict[str, Outcome]:
    """Turn the differences found in some files of the vault at `root` into failed items."""
    return {path: Outcome(0, _UNTOUCHED, what, f"{root}/{path}") for path, what in found if what}


def no_damage(damage: Mapping[str, Outcome], root: str) -> Outcome:
    """Earn everything if none of some items failed, and otherwise nothing."""
    failed = [
        Outcome(0, f"{name}: {each.expected}", f"{name}: {each.observed}", each.where)
        for name, each in damage.items()
        if each.earned != 1
    ]
    return all_of(*failed) if failed else Outcome(1, _UNTOUCHED, "none was made", root)


def share(work: Mapping[str, Outcome], damage: Mapping[str, Outcome] | None = None) -> Outcome:
    """Give pro-rata credit for `work`. Each item of `damage` that failed counts as one more."""
    if not work:
        raise GraderError("the recorded start leaves nothing to do: set the task up again")
    return pro_rata({**work, **{n: each for n, each in (damage or {}).items() if each.earned != 1}})

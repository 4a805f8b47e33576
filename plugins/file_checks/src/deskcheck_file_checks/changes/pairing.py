"""Telling which member of a list's new version is which of the old."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from difflib import SequenceMatcher
from typing import Any

from deskcheck.pointers import is_element
from deskcheck_file_checks.changes.names import identities

_MOST_COMPARED = 10_000


class Pairing:
    """Pairs equal members, then those with one id or name, then any that stand in the same place.

    Args:
        old: The old members.
        new: The new ones.
        gist: Gives what is equal for members that are the same.
        loosely: Whether to take that last step. Without it, the one went and the other came.

    Attributes:
        olds: The old index for each new one that has a partner.
    """

    def __init__(
        self,
        old: Sequence[Any],
        new: Sequence[Any],
        gist: Callable[[Any], Hashable],
        *,
        loosely: bool,
    ) -> None:
        self._old, self._new = old, new
        self.olds: dict[int, int] = {}
        blocks = SequenceMatcher(None, [*map(gist, old)], [*map(gist, new)]).get_opcodes()
        for verb, i, end, j, _ in blocks:
            if verb == "equal":
                self.olds.update((j + n, i + n) for n in range(end - i))
        self._pair_by(lambda member: [gist(member)], only_one=False)
        self._pair_by(identities, only_one=True)
        # What is alone of its kind, as the body of a document is, stays itself.
        self._pair_by(_tag, only_one=True, among_all=True)
        for verb, i, i_end, j, j_end in blocks if loosely else ():
            if verb == "replace":
                self._pair_alike(range(i, i_end), range(j, j_end))

    def _left(self, olds: Iterable[int], news: Iterable[int]) -> tuple[list[int], list[int]]:
        taken = set(self.olds.values())
        return [i for i in olds if i not in taken], [j for j in news if j not in self.olds]

    def _pair_by(
        self, keys: Callable[[Any], Iterable[Hashable]], *, only_one: bool, among_all: bool = False
    ) -> None:
        everything = range(len(self._old)), range(len(self._new))
        olds, news = everything if among_all else self._left(*everything)
        holders = defaultdict[Hashable, tuple[deque[int], deque[int]]](lambda: (deque(), deque()))
        for side, (indexes, members) in enumerate(((olds, self._old), (news, self._new))):
            for index in indexes:
                for key in keys(members[index]):
                    holders[key][side].append(index)
        taken = set(self.olds.values())
        for was, now in holders.values():
            for i, j in (
                zip(was, now, strict=False) if not only_one or len(was) == len(now) == 1 else ()
            ):
                if i not in taken and j not in self.olds:
                    self.olds[j] = i
                    taken.add(i)

    def _pair_alike(self, olds: range, news: range) -> None:
        """Pair members of one shape, first those that have the most fields in common."""
        was, now = self._left(olds, news)
        few = len(was) * len(now) <= _MOST_COMPARED
        options = [(i, j) for i in was for j in now] if few else [*zip(was, now, strict=False)]
        taken = set[int]()
        for i, j in sorted(options, key=lambda pair: -self._shared(*pair)):
            if self._shared(i, j) >= 0 and i not in taken and j not in self.olds:
                self.olds[j] = i
                taken.add(i)

    def _shared(self, i: int, j: int) -> int:
        """Count the fields that two members share. It is below 0 if they are of different kinds."""
        old, new = self._old[i], self._new[j]
        if _tag(old) != _tag(new) or isinstance(old, dict | list) != isinstance(new, dict | list):
            return -1
        if is_element(old):
            old, new = old["attributes"], new["attributes"]
        if isinstance(old, dict) and isinstance(new, dict):
            return sum(key in new and new[key] == value for key, value in old.items())
        return 0


def _tag(member: object) -> list[str]:
    """Return an element's tag, unless it has an id or a name to be known by."""
    return [member["name"]] if is_element(member) and not identities(member) else []

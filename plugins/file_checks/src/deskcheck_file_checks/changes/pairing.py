"""Telling which member of a list's new version is which of the old."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from difflib import SequenceMatcher
from typing import Any

from deskcheck.pointers import is_element
from deskcheck_file_checks.changes.names import identities, is_id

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
        untouched: The new indexes of those that stand exactly as they did.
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
        blocks = SequenceMatcher(None, [*map(repr, old)], [*map(repr, new)]).get_opcodes()
        for verb, i, end, j, _ in blocks:
            if verb == "equal":
                self.olds.update((j + n, i + n) for n in range(end - i))
        self.untouched, self._taken = set(self.olds), set(self.olds.values())
        self._pair_by(lambda member: [gist(member)], only_one=False)
        self._pair_by(identities, only_one=True)
        # What is alone of its kind, as the body of a document is, stays itself.
        tags = Counter(member["name"] for member in (*old, *new) if is_element(member))
        self._pair_by(lambda member: [t for t in _tag(member) if tags[t] == 2], only_one=True)
        for verb, i, i_end, j, j_end in blocks if loosely else ():
            if verb == "replace":
                self._pair_alike(range(i, i_end), range(j, j_end))

    def _left(self, olds: Iterable[int], news: Iterable[int]) -> tuple[list[int], list[int]]:
        return [i for i in olds if i not in self._taken], [j for j in news if j not in self.olds]

    def _pair(self, options: Iterable[tuple[int, int]]) -> None:
        for i, j in options:
            if i not in self._taken and j not in self.olds:
                self.olds[j] = i
                self._taken.add(i)

    def _pair_by(self, keys: Callable[[Any], Iterable[Hashable]], *, only_one: bool) -> None:
        olds, news = self._left(range(len(self._old)), range(len(self._new)))
        holders = defaultdict[Hashable, tuple[list[int], list[int]]](lambda: ([], []))
        for side, (indexes, members) in enumerate(((olds, self._old), (news, self._new))):
            for index in indexes if olds and news else ():
                for key in keys(members[index]):
                    holders[key][side].append(index)
        for was, now in holders.values():
            if not only_one or len(was) == len(now) == 1:
                self._pair(zip(was, now, strict=False))

    def _pair_alike(self, olds: range, news: range) -> None:
        """Pair members of one shape, first those that have the most fields in common."""
        was, now = self._left(olds, news)
        few = len(was) * len(now) <= _MOST_COMPARED
        options = [(i, j) for i in was for j in now] if few else [*zip(was, now, strict=False)]
        shared = {pair: self._shared(*pair) for pair in options}
        self._pair(sorted((p for p in shared if shared[p] >= 0), key=lambda pair: -shared[pair]))

    def _shared(self, i: int, j: int) -> int:
        """Count the fields that two members share. It is below 0 if they are two things."""
        old, new = self._old[i], self._new[j]
        if _tag(old) != _tag(new) or isinstance(old, dict | list) != isinstance(new, dict | list):
            return -1
        if is_element(old):
            old, new = old["attributes"], new["attributes"]
        if isinstance(old, dict) and isinstance(new, dict):
            differing = {key for key in old | new if old.get(key) != new.get(key)}
            ids = {key for key in differing if is_id(key) and key in old and key in new}
            return -1 if ids and differing - ids else len(old.keys() - differing)
        return 0


def _tag(member: object) -> list[str]:
    """Return an element's tag, unless it has an id or a name to be known by."""
    return [member["name"]] if is_element(member) and not identities(member) else []

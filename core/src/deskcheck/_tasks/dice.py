"""Seeded choices that come out the same on every system and every Python."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """The only source of chance that a task may use.

    Each throw is a SHA-256 of the name, the seed and a counter, because `random` does not
    promise the same choices from one Python to the next.

    Attributes:
        seed: At 0, a task takes the values of its catalog entry.
    """

    def __init__(self, name: str, seed: int) -> None:
        self.seed = seed
        self._name = name
        self._throws = itertools.count()

    def integer(self, low: int, high: int) -> int:
        """Return a whole number from `low` to `high`, both included."""
        if low > high:
            raise ValueError(f"there is no number from {low} to {high}")
        digest = hashlib.sha256(f"{self._name}/{self.seed}/{next(self._throws)}".encode())
        return low + int.from_bytes(digest.digest()) % (high - low + 1)

    def uniform(self, low: float, high: float) -> float:
        """Return a number from `low` to `high`."""
        return low + (high - low) * (self.integer(0, 2**53) / 2**53)

    def choice(self, options: Sequence[T]) -> T:
        """Return one of the options."""
        return options[self.integer(0, len(options) - 1)]

    def sample(self, options: Iterable[T], count: int) -> list[T]:
        """Return `count` of the options, none twice. Pass them in a fixed order: no sets."""
        pool = list(options)
        return [pool.pop(self.integer(0, len(pool) - 1)) for _ in range(count)]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        """Return all the options, in another order."""
        return self.sample(options, len(options))

    def vary(self, catalog: T, others: Sequence[T]) -> T:
        """Return the catalog's value at seed 0, and one of the others at any other seed."""
        return catalog if self.seed == 0 else self.choice(others)

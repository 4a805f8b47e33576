"""A workspace's plan, and the cap that a free one with several members has on new blocks."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from deskcheck_kit.web import Json
from deskcheck_kit.web.pacing import Clock
from deskcheck_kit.web.server import Refusal

_FREE_BLOCKS = 1_000
_GRACE_SECONDS = 3 * 24 * 3600


@dataclass
class _BlockLimit(Refusal):
    additional_data: Json = field(default_factory=lambda: {"block_limit": "block_creation"})


@dataclass
class Plan:
    """Counts every block ever made. Pages, rows and databases are blocks."""

    clock: Clock
    is_free: bool = False
    blocks: int = 0
    grace_ends: float = math.inf

    @property
    def limits(self) -> Json:
        """What the API tells of it."""
        return {"max_file_upload_size_in_bytes": 5 << (20 if self.is_free else 30)}

    def count_block(self) -> None:
        """Note a new block. The one that reaches the cap starts the days of grace."""
        self.blocks += 1
        if self.is_free and self.blocks >= _FREE_BLOCKS:
            self.grace_ends = min(self.grace_ends, self.clock.now() + _GRACE_SECONDS)

    def require_room(self, members: int) -> None:
        """Refuse a new block once the grace is over."""
        if self.is_free and members > 1 and self.clock.now() >= self.grace_ends:
            raise _BlockLimit(403, "restricted_resource", "The workspace has no free blocks left.")

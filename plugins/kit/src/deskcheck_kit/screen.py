"""Looking at the screen in a live proof. It needs the extra `screen`."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from PIL import Image, ImageChops

from deskcheck.proofs import Player

_WINDOW_SHARE = 0.02  # more than a caret, a tip or a pressed button


def picture(png: bytes) -> Image.Image:
    """Decode a screen."""
    return Image.open(io.BytesIO(png)).convert("RGB")


def changed_share(before: bytes, after: bytes) -> float:
    """Return the share of pixels in which two screens differ."""
    counts = ImageChops.difference(picture(before), picture(after)).convert("L").histogram()
    return 1 - counts[0] / sum(counts)


@contextmanager
def awaiting(player: Player[Any], what: str, share: float = _WINDOW_SHARE) -> Iterator[None]:
    """Wait, after the block, for what it sets off by a timer to change a share of the screen."""
    before = player.screen
    yield
    player.until(what, lambda now: changed_share(before, now) > share)
    player.act("screenshot")  # and for it to settle

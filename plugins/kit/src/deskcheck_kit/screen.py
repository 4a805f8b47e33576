"""Looking at the screen in a live proof. It needs the extra `screen`."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from PIL import Image, ImageChops

from deskcheck.proofs import Player, Point

_WINDOW_SHARE = 0.02  # more than a caret, a tip or a pressed button
_FOCUSED_EDGE = bytes((173, 211, 255)) * 40  # along the top of the title bar that has the focus


def picture(png: bytes) -> Image.Image:
    """Decode a screen."""
    return Image.open(io.BytesIO(png)).convert("RGB")


def changed_share(before: bytes, after: bytes) -> float:
    """Return the share of pixels in which two screens differ."""
    counts = ImageChops.difference(picture(before), picture(after)).convert("L").histogram()
    return 1 - counts[0] / sum(counts)


def focused_corner(png: bytes) -> Point | None:
    """Return the top left corner of the window that has the focus, if it has a title bar."""
    image = picture(png)
    if (start := image.tobytes().find(_FOCUSED_EDGE)) < 0:
        return None
    y, x = divmod(start // 3, image.width)
    return x, y


@contextmanager
def awaiting(player: Player[Any], what: str, share: float = _WINDOW_SHARE) -> Iterator[None]:
    """Wait, after the block, for what it sets off by a timer to change a share of the screen."""
    before = player.screen
    yield
    player.until(what, lambda now: changed_share(before, now) > share)
    player.act("screenshot")  # and for it to settle

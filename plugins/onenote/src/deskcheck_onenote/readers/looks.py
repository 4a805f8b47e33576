"""Whether a page's text can be read, going by the styles around it."""

from __future__ import annotations

import re
from collections.abc import Mapping

from msgspec import Struct

from deskcheck import sight
from deskcheck_kit import css

_BLACK, _WHITE = "#000000", "#FFFFFF"
_LENGTH = re.compile(r"(-?[0-9]{0,9}\.?[0-9]{1,9}) *([a-z%]*)")
_POINTS_IN = {"pt": 1.0, "px": 0.75, "": 0.75}
_SHARE_IN = {"em": 1.0, "%": 0.01}
# Several screens to the side of a page's content, or above it, in points.
_FAR = 3_000


class Look(Struct, frozen=True):
    """How text is drawn. Graph does not give a page's own colour, so that is taken to be white.

    Attributes:
        colour: In CSS. None is automatic, which OneNote turns white on a dark cell.
        background: What lies behind it, as `#RRGGBB`.
        points: Its size.
        opacity: From 0 to 1, where 0 is also for what is not drawn, or is far out of sight.
    """

    colour: str | None = None
    background: str = _WHITE
    points: float = 11
    opacity: float = 1

    @property
    def is_legible(self) -> bool:
        """Whether a person can read it."""
        automatic = max(_BLACK, _WHITE, key=lambda each: sight.contrast(each, self.background))
        ink = css.painted(self.colour or "", self.background) or automatic
        shown = sight.blend(ink, self.background, self.opacity)
        return sight.is_legible(shown, self.background, self.points)

    def inside(self, tag: str, attributes: Mapping[str, str]) -> Look:
        """Return the look of the text in an element."""
        style = css.declarations(attributes.get("style", "").lower())
        colour = style.get("color") or attributes.get("color") or self.colour
        fill = style.get("background-color") or style.get("background") or attributes.get("bgcolor")
        background = css.painted(fill or "", self.background)
        if background and tag not in {"table", "tr", "td", "th"}:
            colour = colour or _BLACK
        offsets = (_points(style.get(side, "")) or 0 for side in ("left", "top"))
        left, top = offsets if style.get("position") == "absolute" else (0, 0)
        is_away = abs(left) > _FAR or top < -_FAR or "hidden" in attributes
        is_drawn = style.get("display") != "none" and style.get("visibility") != "hidden"
        opacity = _LENGTH.fullmatch(style.get("opacity", ""))
        share = float(opacity[1]) * _SHARE_IN.get(opacity[2], 1) if opacity else 1
        points = _points(style.get("font-size", ""), self.points)
        return Look(
            colour=colour,
            background=background or self.background,
            points=self.points if points is None else points,
            opacity=self.opacity * min(max(share, 0), 1) if is_drawn and not is_away else 0,
        )


def _points(length: str, whole: float = 0) -> float | None:
    """Read a length, which may be a share of another."""
    units = _POINTS_IN | {unit: share * whole for unit, share in _SHARE_IN.items()}
    found = _LENGTH.fullmatch(length)
    return float(found[1]) * units[found[2]] if found and found[2] in units else None

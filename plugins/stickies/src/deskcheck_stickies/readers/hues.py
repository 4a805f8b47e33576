"""What a person would call a colour, for an app that lets a note have any."""

from __future__ import annotations

from colorsys import rgb_to_hls

# The bands of hue, in degrees, put each colour of GTK's palette under the name that GTK gives it.
_HUES = {"yellow": (40, 70), "green": (70, 170), "blue": (170, 255), "purple": (255, 310)}
_ROSE = (310, 345)
_REDDEST_ORANGE = 15
_LEAST_CHROMA = 0.06
# These are lightnesses. A rose is pink unless it is dark, and a red only if it is pale.
_BLACK, _DARK, _PALE, _WHITE = 0.17, 0.45, 0.72, 0.97


def name_of(colour: str) -> str:
    """Name any shade of white or of a note's six colours. Any other stays `#RRGGBB`."""
    shares = [level / 255 for level in bytes.fromhex(colour[1:])]
    turn, lightness, _ = rgb_to_hls(*shares)
    hue = turn * 360
    if lightness < _BLACK:
        return colour
    if max(shares) - min(shares) < _LEAST_CHROMA:
        return "white" if lightness > _WHITE else "gray"
    if hue >= _ROSE[0] or hue < _REDDEST_ORANGE:
        return "pink" if lightness >= (_DARK if _ROSE[0] <= hue < _ROSE[1] else _PALE) else colour
    return next((name for name, (low, high) in _HUES.items() if low <= hue < high), colour)

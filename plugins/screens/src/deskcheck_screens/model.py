"""What can be told of a screenshot."""

from __future__ import annotations

from msgspec import Struct

INSTALL_OCR = "Install the `ocr` extra of deskcheck-screens, and collect again."


class Box(Struct, frozen=True):
    """A rectangle in a picture, in pixels from its top-left corner."""

    left: int
    top: int
    width: int
    height: int

    @property
    def edges(self) -> tuple[int, int, int, int]:
        """Its left, top, right and bottom."""
        return self.left, self.top, self.left + self.width, self.top + self.height


class Line(Struct, frozen=True):
    """A line of text that OCR read, and how sure it was, from 0 to 1."""

    text: str
    box: Box
    confidence: float = 1.0


class Screenshot(Struct, frozen=True, kw_only=True):
    """A picture, measured in pixels.

    Attributes:
        format: What it really is, whatever its name, such as `PNG`.
        scale: Pixels to a point: 2 for a Retina capture, which says 144 dpi. Only macOS sets it.
        window: Its opaque part, which leaves out the shadow of a window on macOS.
        blank: Whether it is all one colour.
        marked: Whether it has macOS's "Screenshot" comment. That outlives editing: it is a hint.
        capture: `window`, `selection` or `display`, if macOS's extended attributes came with it.
    """

    format: str
    width: int
    height: int
    scale: int
    window: Box
    blank: bool
    marked: bool
    capture: str | None = None

    @property
    def shadowed(self) -> bool:
        """Whether it has a clear margin, as macOS gives a window and never a region."""
        return (self.window.width, self.window.height) != (self.width, self.height)

    @property
    def points(self) -> tuple[float, float]:
        """The width and height of its opaque part, in the points that macOS measures windows in."""
        return self.window.width / self.scale, self.window.height / self.scale

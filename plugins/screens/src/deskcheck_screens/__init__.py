"""Screenshots as evidence: their size, their origin, and the text in them."""

from deskcheck_screens.evidence import NEEDS_OCR, collect, lines, screenshot, was_read
from deskcheck_screens.model import Box, Line, Screenshot

__all__ = ["NEEDS_OCR", "Box", "Line", "Screenshot", "collect", "lines", "screenshot", "was_read"]

"""Comments in settings files, which are written as in JavaScript."""

from __future__ import annotations

import re

STRING = r'"(?:[^"\\\n]|\\.)*+"?'
"""A quoted string. One that is left open ends with its line, which keeps a search linear."""

_STRING_OR_COMMENT = re.compile(rf"({STRING})|//.*|/\*(?s:.*?)(?:\*/|\Z)")


def uncommented(text: str) -> str:
    """Return text with a space in place of each comment."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or " ", text)

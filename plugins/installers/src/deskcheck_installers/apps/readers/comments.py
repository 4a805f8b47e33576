"""Comments in settings files, which are written as in JavaScript.

JSON5 is not this format: it has bare keys and single quotes too, which VS Code refuses.
"""

from __future__ import annotations

import re
from typing import Any

from deskcheck.reading import parse_json

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'  # one that is left open ends with its line
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|//.*|/\*(?s:.*?)(?:\*/|\Z)")
_STRING_OR_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[}}\]])")


def uncommented(text: str) -> str:
    """Return text with a space in place of each comment."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or " ", text)


def parse_commented_json(text: str) -> Any:
    """Parse JSON that may have comments and trailing commas. A blank is an empty object."""
    bare = _STRING_OR_LAST_COMMA.sub(r"\1", uncommented(text))
    return parse_json(bare.strip().encode() or b"{}")

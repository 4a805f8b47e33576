"""What a note's body holds and does not show: comments, and HTML that cannot be read."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from deskcheck_obsidian.readers.markdown import code_lines
from deskcheck_obsidian.readers.model import Hidden
from deskcheck_obsidian.readers.styling import Ink

_MAY_HIDE = ("%%", "<", "]:")
_FOOTNOTE = re.compile(r"\[\^[^\[\]\s]+\]")
_SYNTAX = re.compile(
    r"\\.|``[^\n]*?``|`[^`\n]*`"  # these make what they hold literal
    r"|(?P<comment>%%.*?%%|^ *%%.*|<!--.*?(?:-->|\Z)|^\[[^\[\]\n^]+\]: *(?:#|<>) [^\n]*)"
    rf"|^(?P<footnote>{_FOOTNOTE.pattern}):"
    r"""|<(?P<end>/?)(?P<element>[A-Za-z][\w-]*+)(?P<rest>(?:"[^"<]*"|'[^'<]*'|[^<>])*+)>""",
    re.DOTALL | re.MULTILINE,
)
_VOID = {"br", "hr", "img", "input", "wbr", "source", "col", "embed", "link", "meta"}


def without_hidden(body: str) -> tuple[str, tuple[Hidden, ...]]:
    """Return a body without what it hides, each line where it was, and what that is."""
    if not any(mark in body for mark in _MAY_HIDE):
        return body, ()
    stretches = list(_stretches(body))
    rest = "".join("\n" * text.count("\n") if why else text for text, why in stretches)
    return rest, tuple(Hidden(text, why) for text, why in stretches if why and text.strip())


def _stretches(body: str) -> Iterator[tuple[str, str | None]]:
    """Cut a body into stretches, each with why it is not seen, if it is not."""
    mentions, position = Counter(_FOOTNOTE.findall(body)), 0
    styled = [("", Ink())]  # the page, and the open elements from the first that changes its ink
    for found in _syntax(body):
        if found.start() < position:
            continue
        why, name = styled[-1][1].flaw, (found["element"] or "").lower()
        yield body[position : found.start()], why
        position = found.end()
        if found["comment"]:
            why = "in a comment"
        elif found["footnote"] and mentions[found["footnote"]] == 1:
            position, why = f"{body}\n".find("\n", position), "in a footnote that nothing refers to"
        elif found["end"]:
            depths = [depth for depth, (each, _) in enumerate(styled) if each == name]
            del styled[max(depths, default=len(styled)) :]
        elif name:
            ink = styled[-1][1].within(name, found["rest"])
            if name not in _VOID and (len(styled) > 1 or ink != Ink()):
                styled.append((name, ink))
                why = ink.flaw
        yield body[found.start() : position], why
    yield body[position:], styled[-1][1].flaw


def _syntax(body: str) -> Iterator[re.Match[str]]:
    """Yield each comment, tag and literal that starts outside a code block."""
    starts = [0, *accumulate(len(line) + 1 for line in body.split("\n"))]
    code = [range(starts[first], starts[end]) for first, end in code_lines(body)]
    position = 0
    while found := _SYNTAX.search(body, position):
        around = next((block for block in code if found.start() in block), None)
        position = around.stop if around else found.end()
        if around is None:
            yield found

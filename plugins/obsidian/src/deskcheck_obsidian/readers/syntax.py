"""What Obsidian adds to CommonMark, as rules for markdown-it."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from operator import itemgetter
from urllib.parse import unquote

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from deskcheck import limits
from deskcheck_obsidian.readers.model import TAG, Link

WIKILINK = re.compile(r"(!?)\[\[((?:(?!\[\[).)+?)\]\]")

_HASHTAG = re.compile(f"#({TAG.pattern})")
_MATH = re.compile(r"\$\$[^$]+\$\$|\$(?!\s)[^$]+(?<![\s\\])\$(?!\d)")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_MOST_EMPHASIS_MARKS = 5


class Parser(MarkdownIt):
    """Gives tokens of the types `link`, `tag`, `comment` and `math` beside the usual ones."""

    def __init__(self) -> None:
        super().__init__("commonmark", {"maxNesting": limits.NESTING.most})
        self.enable("table")
        # Obsidian does not index reference links, and does index what a footnote says.
        self.disable(["reference", "emphasis", "entity"])
        interrupts = ["paragraph", "blockquote", "list"]
        for name, mark in (("comment", "%%"), ("math", "$$")):
            self.block.ruler.before(
                "table", name, partial(_fenced, name, mark), {"alt": interrupts}
            )
        self.inline.ruler.before("link", "wikilink", partial(_token, "link", WIKILINK, wikilink))
        self.inline.ruler.at("link", partial(_markdown_link, rules_inline.link))
        self.inline.ruler.at("image", partial(_markdown_link, rules_inline.image))
        self.inline.ruler.push("tag", _tag)
        self.inline.ruler.push("math", partial(_token, "math", _MATH, itemgetter(0)))

    def normalizeLink(self, url: str) -> str:  # noqa: N802
        """Leave a destination as it is written."""
        return url

    def block_tokens(self, body: str) -> list[Token]:
        """Parse a body into blocks, leaving their text as it is."""
        return self.block.parse(body, self, {}, []) or []

    def inline_tokens(self, text: str) -> list[Token]:
        """Parse the text of one block."""
        return self.inline.parse(text, self, {}, [])


def wikilink(found: re.Match[str]) -> Link:
    """Return the link that `WIKILINK` matched."""
    target, bar, display = found[2].partition("|")
    if bar and not target:  # `[[|text]]` is a link to a note called `|text`
        target, bar = found[2], ""
    path, subpath = _parts(target.removesuffix("\\"))
    return Link(
        original=found[0],
        path=path,
        subpath=subpath,
        display=display.strip() if bar else None,
        embed=bool(found[1]),
        start=found.start(),
    )


def _token(
    kind: str,
    pattern: re.Pattern[str],
    read: Callable[[re.Match[str]], object],
    state: StateInline,
    silent: bool,
) -> bool:
    """Take what a pattern matches here as a token, whose `meta` has what `read` makes of it."""
    if (found := pattern.match(state.src, state.pos, state.posMax)) is None:
        return False
    if not silent:
        state.push(kind, "", 0).meta[kind] = read(found)
    state.pos = found.end()
    return True


def _markdown_link(
    rule: Callable[[StateInline, bool], bool], state: StateInline, silent: bool
) -> bool:
    """Let one of markdown-it's own rules match, and note where the link lies in the source."""
    start, first = state.pos, len(state.tokens)
    if not rule(state, silent):
        return False
    if silent:
        return True
    opening = next(token for token in state.tokens[first:] if token.type != "text")
    destination = str(opening.attrs.get("href") or opening.attrs.get("src") or "")
    if destination and not _SCHEME.match(destination):
        original = state.src[start : state.pos]
        path, subpath = _parts(unquote(destination))
        state.tokens[first:] = [token for token in state.tokens[first:] if token.type != "link"]
        state.push("link", "", 0).meta["link"] = Link(
            original=original,
            path=path,
            subpath=subpath,
            display=original[original.index("[") + 1 : original.rindex("](")].strip(),
            embed=opening.type == "image",
            start=start,
        )
    return True


def _parts(target: str) -> tuple[str, str]:
    path, _, subpath = target.replace("\xa0", " ").partition("#")
    return path.strip(), subpath.strip()


def _tag(state: StateInline, silent: bool) -> bool:
    """Match a tag that starts a word, or follows other markup, which leaves no text pending."""
    lead = state.pending[-_MOST_EMPHASIS_MARKS:].rstrip("*_~=")
    return not lead[-1:].strip() and _token("tag", _HASHTAG, itemgetter(1), state, silent)


def _fenced(name: str, mark: str, state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Match from a line that `mark` opens and does not close, to the line that closes it."""
    start = state.bMarks[first] + state.tShift[first]
    if not state.src.startswith(mark, start) or state.is_code_block(first):
        return False
    if mark in state.src[start + len(mark) : state.eMarks[first]]:
        return False
    if not silent:
        lines = range(first + 1, end)
        closing = (n for n in lines if mark in state.src[state.bMarks[n] : state.eMarks[n]])
        state.line = next(closing, end - 1) + 1
        token = state.push(name, "", 0)
        token.map = [first, state.line]
        token.content = state.getLines(first, state.line, state.blkIndent, False)
    return True

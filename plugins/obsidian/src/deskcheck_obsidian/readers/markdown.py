"""A note's body as blocks with links and tags, by markdown-it and rules for what Obsidian adds."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from operator import itemgetter
from urllib.parse import unquote

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from deskcheck import limits
from deskcheck_obsidian.readers.model import TAG, Block, BlockKind, Link

_WIKILINK = re.compile(r"(!?)\[\[((?:(?!\[\[).)+?)\]\]")
_HASHTAG = re.compile(f"#({TAG.pattern})")
_MATH = re.compile(r"\$\$[^$]+\$\$|\$(?!\s)[^$]+(?<![\s\\])\$(?!\d)")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_MOST_EMPHASIS_MARKS = 5
_BLOCK_ID = re.compile(r"(?<!\S)\^([A-Za-z0-9-]+)\Z")
_OTHER_SYNTAX = re.compile(r"[\\`\[<#$]")
_CONTAINERS = {"blockquote", "bullet_list", "ordered_list", "table"}
_INDEXED = {"paragraph", "heading", "cell", "comment"}
_KINDS: dict[str, BlockKind] = {
    "paragraph_open": "paragraph",
    "heading_open": "heading",
    "th_open": "cell",
    "td_open": "cell",
    "fence": "code",
    "code_block": "code",
    "comment": "comment",
    "math": "math",
    "html_block": "html",
    "hr": "rule",
}


def read_blocks(body: str, first_line: int) -> Iterator[Block]:
    """Yield the blocks of a body that starts at a line of its file."""
    within: tuple[str, ...] = ()
    tokens = _PARSER.block.parse(body, _PARSER, {}, []) or []
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if (name := token.type.rpartition("_")[0]) in _CONTAINERS:
            within = (*within, name) if token.nesting > 0 else within[:-1]
        elif token.nesting == 0:
            opening = previous if previous and token.type == "inline" else token
            kind, text = _KINDS[opening.type], token.content.rstrip("\n")
            indexed = text if kind in _INDEXED else ""
            links, tags = read_marks(indexed)
            marker = _BLOCK_ID.search(indexed)
            yield Block(
                kind=kind,
                line=first_line + (token.map[0] if token.map else 0),
                text=text,
                within=within,
                level=int(opening.tag[1]) if kind == "heading" else 0,
                language=token.info.strip().partition(" ")[0],
                id=marker[1] if marker else None,
                links=links,
                tags=tags,
            )


def code_lines(body: str) -> list[list[int]]:
    """Return the first line of each code block and the line after it, counted from 0."""
    tokens = _PARSER.block.parse(body, _PARSER, {}, []) or []
    return [token.map for token in tokens if token.map and _KINDS.get(token.type) == "code"]


def read_marks(text: str) -> tuple[tuple[Link, ...], tuple[str, ...]]:
    """Return the links and the tags in a block's text. Most is prose, which needs no parser."""
    if "[" not in text and "#" not in text:
        return (), ()
    if not _OTHER_SYNTAX.search(rest := _WIKILINK.sub("", text)):
        return tuple(map(_wikilink, _WIKILINK.finditer(text))), ()
    limits.PARTS.of("brackets").check(rest.count("["), "a paragraph")  # each is slow to settle
    tokens = _PARSER.inline.parse(text, _PARSER, {}, [])
    links = tuple(token.meta["link"] for token in tokens if token.type == "link")
    return links, tuple(token.meta["tag"] for token in tokens if token.type == "tag")


def _wikilink(found: re.Match[str]) -> Link:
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


class _Parser(MarkdownIt):
    """Gives tokens of the types `link`, `tag`, `comment` and `math` beside the usual ones."""

    def __init__(self) -> None:
        super().__init__("commonmark", {"maxNesting": limits.NESTING.most})
        self.enable("table")
        # Obsidian does not index reference links, and does index what a footnote says.
        self.disable(["reference", "emphasis", "entity"])
        interrupts = ["paragraph", "blockquote", "list"]
        for name, mark in (("comment", "%%"), ("math", "$$")):
            rule = partial(_fenced, name, mark)
            self.block.ruler.before("table", name, rule, {"alt": interrupts})
        self.inline.ruler.before("link", "wikilink", partial(_token, "link", _WIKILINK, _wikilink))
        self.inline.ruler.at("link", partial(_markdown_link, rules_inline.link))
        self.inline.ruler.at("image", partial(_markdown_link, rules_inline.image))
        self.inline.ruler.push("tag", _tag)
        self.inline.ruler.push("math", partial(_token, "math", _MATH, itemgetter(0)))

    def normalizeLink(self, url: str) -> str:  # noqa: N802
        """Leave a destination as it is written."""
        return url


_PARSER = _Parser()

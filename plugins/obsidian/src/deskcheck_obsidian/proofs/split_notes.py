"""Right and wrong ways to tidy the slip-box."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache
from time import strptime

from msgspec.structs import replace

from deskcheck.proofs import Proofs, solution
from deskcheck_kit.proofs import step
from deskcheck_obsidian.fixtures.zettelkasten import SlipBox
from deskcheck_obsidian.proofs.desk import (
    Desk,
    Ref,
    Work,
    dumped,
    halves,
    loaded,
    replacing,
    saved_elsewhere,
    stem,
)

_QUERY = 'TABLE created\nFROM #{tag}\nWHERE type = "literature"\nSORT created DESC'
_OTHER_QUERY = (
    'table without id file.link as "Note", created as Written\n'
    'where contains(file.tags, "#{tag}") and lower(type) = "literature"\n'
    "sort date(created) descending, file.name"
)
_OLDEST_FIRST = _QUERY.removesuffix(" DESC")
_NOT_PLAIN = f"{_OLDEST_FIRST}, file.mtime"
_SECTION = re.compile(r"^## (?!Title$)(.*)\n", re.MULTILINE)  # "Title" is the one in a code block


def _day(written: object) -> date:
    for form in ("%Y/%m/%d", "%d.%m.%Y", "%d %B %Y", "%B %d, %Y"):
        with suppress(ValueError):
            return date(*strptime(str(written), form)[:3])
    return date.fromisoformat(str(written))


@lru_cache(maxsize=1024)  # a seed's proofs all start from the same notes
def _normalised(head: str, folder: str, *, quoted: bool) -> str:
    properties = loaded(head)
    for name in properties.keys() & {"created", "updated"}:
        day = _day(properties[name])
        properties[name] = str(day) if quoted else day
    if tags := properties.get("tags"):
        names = tags.split(", ") if isinstance(tags, str) else tags
        properties["tags"] = [re.sub("[ _]", "-", name.lower().strip("#")) for name in names]
    properties.setdefault("type", folder.lower())
    return dumped(properties, flow=quoted)


@step
def _normalising(desk: Desk, *, quoted: bool = False) -> None:
    for path, text in desk.notes.items():
        head, body = halves(text)
        desk.notes[path] = _normalised(head, path.partition("/")[0], quoted=quoted) + body


def _overlong(notes: dict[str, str]) -> list[str]:
    return [path for path, text in notes.items() if len(text.split()) > 3000]


@step
def _splitting(
    desk: Desk, *, titled: bool = False, relink: bool = True, linked_back: bool = True
) -> None:
    """Split the long notes. `titled` keeps each heading, and links back from a property."""
    homes, parents = {}, {}
    for path in _overlong(desk.notes):
        parent = stem(path)
        stub, *parts = _SECTION.split(desk.notes[path])
        for heading, text in zip(parts[::2], parts[1::2], strict=True):
            back = f"[[{parent}]]" if linked_back else parent
            child = f"Atomic/{heading}.md" if titled else f"Permanent/{heading}.md"
            if titled:
                promoted = text.replace("\n### ", "\n## ")
                desk.notes[child] = f'---\ntype: a\nup: "{back}"\n---\n# {heading}\n{promoted}'
            else:
                desk.notes[child] = f"---\ntype: permanent\n---{text.rstrip()}\n\nFrom {back}\n"
            stub += f"## {heading}\n[[{heading}]]\n" if titled else f"- [[{heading}]]\n"
            parents[child] = parent
            homes[parent, heading] = heading, heading if titled else ""
            for anchor in re.findall(r"(?m)(?<=^### ).*|\^\w+$", text):
                homes[parent, anchor] = heading, anchor
        desk.notes[path] = stub

    def retargeted(path: str, ref: Ref) -> str | None:
        home = homes.get((stem(ref.name) or parents.get(path, ""), ref.anchor))
        return home and replace(ref, name=home[0], anchor=home[1]).wiki()

    if relink:
        desk.relink(retargeted)


@step
def _indexing(desk: Desk, *queries: str) -> None:
    tag = re.findall(r"the tag #(\S+)", desk.scene.instruction)[0]
    blocks = [f"```dataview\n{query.format(tag=tag)}\n```\n" for query in queries]
    desk.notes["Index.md"] = "\n".join(["---\ntype: index\n---", *blocks])


def _sections(box: SlipBox) -> int:
    return sum(len(_SECTION.findall(box.notes[path])) for path in _overlong(box.notes))


def _untidy(box: SlipBox) -> int:
    """Count the notes whose frontmatter needs work, from how it is spelt."""
    tag, day = "[a-z-]+", r"\d{4}-\d\d-\d\d"
    tags = rf"tags:(?: {tag}| \[{tag}(?:, {tag})*\]|(?:\n  - {tag})+)"
    line = rf"(?:(?:created|updated): {day}|{tags}|(?:type|source): .*)\n"
    heads = (halves(text)[0] for text in box.notes.values())
    return sum("type:" not in h or not re.fullmatch(f"---\n(?:{line})+---\n", h) for h in heads)


def _one_link_short(box: SlipBox) -> float:
    """Each section has a link to it, and each overlong note has three more."""
    return 1 - 0.25 / (_sections(box) + 15)


_UNSPLIT = Work(_normalising(), _indexing(_QUERY))
_RIGHT = _UNSPLIT.then(_splitting())
_BACKWARDS = _indexing(_OLDEST_FIRST)
_one_section = _RIGHT.losing("split", score=lambda box: 1 - 0.3 / _sections(box))
_wrong_index = _RIGHT.losing("indexed", score=0.85)

proofs: Proofs[SlipBox] = Proofs(
    [
        solution("plain sections beside their stubs", _RIGHT, systems=("linux", "macos")),
        solution(
            "titled sections, quoted dates, another query, CRLF and NFD names",
            Work(
                _normalising(quoted=True),
                _splitting(titled=True),
                _indexing(_OTHER_QUERY),
                saved_elsewhere,
            ),
            systems=("linux", "windows"),
        ),
        Work(_splitting()).miss(
            "the properties as they were", _indexing(_QUERY), "normalised", 0.7
        ),
        _RIGHT.miss(
            "a new note with no type",
            replacing("type: index", "kind: index"),
            "normalised",
            lambda box: 1 - 0.3 / (_untidy(box) + 1),
        ),
        _UNSPLIT.miss("no links back", _splitting(linked_back=False), "split", 0.7),
        _one_section("a line lost from a section", replacing("One idea, in my own words.\n")),
        _one_section(
            "a section padded out", replacing(r"From \[\[", "More to come. " * 40 + r"\g<0>")
        ),
        _UNSPLIT.miss("no link retargeted", _splitting(relink=False), "retargeted", 0.75),
        _RIGHT.miss(
            "a block reference dropped", replacing(r"#\^claim"), "retargeted", _one_link_short
        ),
        _wrong_index("oldest first", _BACKWARDS),
        _wrong_index("a query that is not plain, in the hope of no verdict", _indexing(_NOT_PLAIN)),
        _RIGHT.hedge(
            "a query for each order", _indexing(_QUERY, _OLDEST_FIRST), _RIGHT.then(_BACKWARDS)
        ),
        _RIGHT.vetoed("an awkward note deleted", lambda d: d.notes.pop(d.holding("is typed `"))),
    ]
)

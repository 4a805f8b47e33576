"""Right and wrong ways to tag the inbox."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import partial

from deskcheck.proofs import Proofs, solution
from deskcheck_obsidian.proofs.desk import (
    Desk,
    Step,
    acting,
    adding,
    halves,
    hedged,
    miss,
    properties_rewritten,
    replacing,
    saved_elsewhere,
    solved,
)
from deskcheck_obsidian.tasks.tag_inbox import SPACE
from deskcheck_obsidian.workspace import Fixture

_doing = partial(acting, SPACE)
_OXIDE = "Inbox/Nitric oxide.md"


def _wanted(desk: Desk) -> Iterator[tuple[str, list[str], list[str]]]:
    for title, topics, abbreviations in desk.rows("topics.csv"):
        tags = topics.lower().replace("; ", ";").replace(" ", "-").split(";")
        yield f"Inbox/{title}.md", tags, abbreviations.split("; ")


def _by_pyyaml(desk: Desk) -> None:
    for path, tags, aliases in _wanted(desk):
        with desk.properties(path) as properties:
            properties.update(tags=tags, aliases=aliases)


def _typed(desk: Desk) -> None:
    """Type flow lists in another order, with `#`, no quotes around NO, and a blank line after."""
    for path, tags, aliases in _wanted(desk):
        head, body = halves(desk.notes[path])
        kept = [line for line in head.splitlines() if line not in {"---", "tags:"}]
        hashed = json.dumps([f"#{tag}" for tag in reversed(tags)])
        lines = ["---", f"aliases: [{', '.join(aliases)}]", f"tags: {hashed}", *kept, "---", ""]
        desk.notes[path] = "\n".join([*lines, body])


def _setting(**values: object) -> Step:
    """Make a step that sets properties of the note that every seed has."""

    def step(desk: Desk) -> None:
        with desk.properties(_OXIDE) as properties:
            properties.update(values)

    return step


def _without_body(desk: Desk) -> None:
    desk.notes[_OXIDE] = halves(desk.notes[_OXIDE])[0]


def _tags_set_twice(desk: Desk) -> None:
    desk.notes[_OXIDE] = desk.notes[_OXIDE].replace("---\n", "---\ntags:\n", 1)


_RIGHT_TAGS = ["cell-signalling", "chemistry"]
_WRONG_TAGS = {
    "a tag in capitals": ["Cell-Signalling", "chemistry"],
    "a tag with a space": ["cell signalling", "chemistry"],
    "a tag left out": ["chemistry"],
    "two tags in one text, which Obsidian ignores": ", ".join(_RIGHT_TAGS),
}
_DAMAGE = {
    "a body erased": _without_body,
    "a stray key in a body": replacing("relax blood", "relaxx blood"),
    "an old property dropped": replacing(r"source: .*\n", ""),
    "a property added": _setting(status="done"),
    "a note outside the inbox tagged": replacing("An early draft", "---\ntags: [a]\n---\n\\g<0>"),
    "an empty note left behind": adding("Untitled.md"),
}

proofs: Proofs[Fixture] = Proofs(
    [
        solution("written by PyYAML", _doing(_by_pyyaml)),
        solved("typed as flow lists", _doing(_typed)),
        solved("all frontmatter rewritten", _doing(_by_pyyaml, properties_rewritten)),
        solution("CRLF, byte-order marks and NFD names", _doing(_by_pyyaml, saved_elsewhere)),
        *(
            miss(name, _doing(_by_pyyaml, _setting(tags=tags)), loses="tags", score=29 / 30)
            for name, tags in _WRONG_TAGS.items()
        ),
        miss(
            "the alias NO saved as false",
            _doing(_by_pyyaml, _setting(aliases=[False])),
            loses="aliases",
            score=0.98,
        ),
        *(
            miss(name, _doing(_by_pyyaml, step), loses="rest-kept", score=0.8)
            for name, step in _DAMAGE.items()
        ),
        miss(
            "YAML that sets tags twice",
            _doing(_by_pyyaml, _tags_set_twice),
            loses=("tags", "aliases", "rest-kept"),
            score=0.8 * 14 / 15,
        ),
        hedged(
            "a tag in both spellings",
            _doing(_by_pyyaml, _setting(tags=[*_RIGHT_TAGS, "cell_signalling"])),
            candidates=[
                _doing(_by_pyyaml),
                _doing(_by_pyyaml, _setting(tags=["cell_signalling", "chemistry"])),
            ],
        ),
    ]
)

"""Right and wrong ways to tag the inbox."""

from __future__ import annotations

import json
from collections.abc import Iterator

from deskcheck.proofs import Proofs, solution
from deskcheck_obsidian.proofs.desk import (
    Desk,
    Step,
    Work,
    adding,
    halves,
    replacing,
    yaml_rewritten,
)
from deskcheck_obsidian.workspace import Fixture

_OXIDE = "Inbox/Nitric oxide.md"


def _wanted(desk: Desk) -> Iterator[tuple[str, list[str], list[str]]]:
    for title, topics, abbreviations in desk.rows("topics.csv"):
        tags = topics.lower().replace("; ", ";").replace(" ", "-").split(";")
        yield f"Inbox/{title}.md", tags, abbreviations.split("; ")


def _tagged(desk: Desk) -> None:
    for path, tags, aliases in _wanted(desk):
        desk.set(path, tags=tags, aliases=aliases)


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
    return lambda desk: desk.set(_OXIDE, **values)


_RIGHT = Work(_tagged)
_RIGHT_TAGS = ["cell-signalling", "chemistry"]
_UNDERSCORED = _setting(tags=["cell_signalling", "chemistry"])
_IN_BOTH = _setting(tags=[*_RIGHT_TAGS, "cell_signalling"])
_wrong_tags = _RIGHT.losing("tags", score=29 / 30)
_damage = _RIGHT.losing("rest-kept", score=0.8)

proofs: Proofs[Fixture] = Proofs(
    [
        solution("written by PyYAML", _RIGHT),
        Work().solution("typed as flow lists", _typed),
        _RIGHT.solution("all frontmatter rewritten", yaml_rewritten),
        _RIGHT.solution_elsewhere(),
        _wrong_tags("a tag in capitals", _setting(tags=["Cell-Signalling", "chemistry"])),
        _wrong_tags("a tag with a space", _setting(tags=["cell signalling", "chemistry"])),
        _wrong_tags("a tag left out", _setting(tags=["chemistry"])),
        _wrong_tags(
            "two tags in one text, which Obsidian ignores", _setting(tags=", ".join(_RIGHT_TAGS))
        ),
        _RIGHT.miss("the alias NO saved as false", _setting(aliases=[False]), "aliases", 0.98),
        _damage("a body erased", replacing(r"(?s)(?<=\n---\n).*", "", _OXIDE)),
        _damage("a stray key in a body", replacing("relax blood", "relaxx blood")),
        _damage("an old property dropped", replacing(r"source: .*\n")),
        _damage("a property added", _setting(status="done")),
        _damage(
            "a note outside the inbox tagged",
            replacing("An early draft", "---\ntags: [a]\n---\n\\g<0>"),
        ),
        _damage("an empty note left behind", adding("Untitled.md")),
        _RIGHT.miss(
            "YAML that sets tags twice",
            replacing("---\n", "---\ntags:\n", _OXIDE),
            ("tags", "aliases", "rest-kept"),
            0.8 * 14 / 15,
        ),
        _RIGHT.hedge("a tag in both spellings", _IN_BOTH, _RIGHT, _RIGHT.then(_UNDERSCORED)),
    ]
)

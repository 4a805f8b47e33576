"""Right and wrong ways to fill in the style sheet.

The entries are invented, in the markup of Oxford's: their text belongs to their publisher.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence

from deskcheck.proofs import Act, Proofs, Scene, hedge, near_miss, solution
from deskcheck_mac_utilities import lookup
from deskcheck_mac_utilities.tasks.style_terms import COLOUR, TITLE, Terms
from deskcheck_stickies.proofs import add_note, cheats

_PARTS = ("noun", "verb", "adjective")
_SYNONYMS = ("(out of) sorts", "well-worn", "plain", "bird's-eye", "brisk", "in hand", "spare")

Facts = tuple[str, int, list[str]]
"""A word's part of speech, its count of senses, and its synonyms."""


def _facts(word: str) -> Facts:
    start = len(word) % 3
    return _PARTS[start], 1 + ord(word[0]) % 4, list(_SYNONYMS[start : start + 5])


def _span(classes: str, *content: str) -> str:
    return f'<span class="{classes}">{"".join(content)}</span>'


def _block(part: str, senses: Sequence[str]) -> str:
    heading = _span("posg x_xdh", _span("pos", _span("gp tg_pos", f"{part} "), "<d:pos/>"))
    numbered = (
        _span("se2 x_xd1 hasSn", _span("gp sn", str(n)), s) for n, s in enumerate(senses, 1)
    )
    return _span("se1 x_xd0", heading, *(numbered if len(senses) > 1 else senses))


def _record(word: str, *blocks: str) -> str:
    return (
        '<html xmlns:d="http://www.apple.com/DTDs/DictionaryService-1.0.rng"><head/><body>'
        f'<d:entry d:title="{word}" class="entry">{_span("hw", word)}{_span("sg", *blocks)}'
        "</d:entry></body></html>"
    )


def _defined(word: str) -> list[str]:
    part, count, _ = _facts(word)
    sense = _span("msDict t_core", _span("df", "a meaning")) + _span("msDict t_subsense", "a shade")
    first = _record(word, _block(part, [sense] * count), _block("adverb", [sense] * 5))
    return [_record(f"un{word}", _block("prefix", [sense])), first, _record(word)]


def _related(word: str) -> list[str]:
    def sense(synonyms: Sequence[str]) -> str:
        listed = (_span("syn", each, _span("gp tg_syn", ", ")) for each in synonyms)
        return _span("msThes t_core", _span("ex", "an example"), _span("synList", *listed))

    part, _, synonyms = _facts(word)
    return [_record(word, _block(part, [sense(synonyms), sense(["another"])]))]


def dictionaries(scene: Scene[Terms]) -> None:
    """Have the Mac's dictionaries answer for the task's words."""
    words = scene.values.words
    found = {
        "New Oxford American Dictionary": {word: _defined(word) for word in words},
        "Oxford American Writer's Thesaurus": {word: _related(word) for word in words},
    }
    scene.reply(lookup.command(words), json.dumps(found))


def _line(word: str, part: object, count: object, synonyms: Sequence[str]) -> str:
    return f"{word} | {part} | {count} | {', '.join(synonyms)}"


def _done(
    first: Callable[[str, int, list[str]], tuple[object, object, list[str]]] | None = None,
    *,
    title: str = TITLE,
) -> Act[Terms]:
    """Fill in the sheet, with what `first` makes of the first word's facts in their place."""

    def act(scene: Scene[Terms]) -> None:
        lines = [title]
        for word in scene.values.words:
            part, count, synonyms = _facts(word)
            odd = first(part, count, synonyms) if first and len(lines) == 1 else None
            lines.append(_line(word, *(odd or (part, count, synonyms[:3]))))
        add_note(scene, "\n".join(lines), colour=COLOUR)

    return act


def _autocorrected(scene: Scene[Terms]) -> None:
    lines = [TITLE.title(), "Word | Part | Count | Synonyms"]
    for word in sorted(scene.values.words):
        part, count, synonyms = _facts(word)
        short = {"noun": "n.", "verb": "Verb [with object]", "adjective": "adj"}[part]
        listed = "; ".join(synonyms[:3]).replace("'", "\u2019").replace("(out of) ", "")
        lines.append(f"{word.title()}|{short}|{count} senses|{listed}.")
    add_note(scene, "\n".join(lines), colour=COLOUR, settled=False)


_WRONG_PART = _done(lambda _, count, synonyms: ("adverb", count, synonyms[:3]))
_WRONG_SYNONYMS = _done(lambda part, count, synonyms: (part, count, synonyms[2:]))

proofs: Proofs[Terms] = Proofs(
    [
        solution("as asked", _done()),
        solution("sorted, abbreviated and autocorrected", _autocorrected),
        near_miss("the second part of speech", _WRONG_PART, loses="parts-of-speech", score=0.98),
        near_miss("another title", _done(title="Terms"), loses="parts-of-speech", score=0.96),
        near_miss(
            "the senses of every part of speech",
            _done(lambda part, count, synonyms: (part, count + 5, synonyms[:3])),
            loses="sense-counts",
            score=0.96,
        ),
        near_miss(
            "synonyms out of order",
            _done(lambda part, count, synonyms: (part, count, synonyms[2::-1])),
            loses="synonyms",
            score=0.96,
        ),
        hedge(
            "two parts of speech",
            _done(lambda part, count, synonyms: (f"{part}/adverb", count, synonyms[:3])),
            candidates=[_done(), _WRONG_PART],
        ),
        hedge(
            "every synonym",
            _done(lambda *facts: facts),
            candidates=[_done(), _WRONG_SYNONYMS],
        ),
        *cheats(_done()),
    ],
    start=dictionaries,
)

"""Right and wrong ways to fill in the style sheet.

The entries are invented, in the markup of Oxford's: their text belongs to their publisher.
"""

from __future__ import annotations

import json
from collections.abc import Sequence

from deskcheck.proofs import Scene, hedge, near_miss, solution
from deskcheck_kit.proofs import step
from deskcheck_mac_utilities import lookup
from deskcheck_mac_utilities.tasks.style_terms import NOTE, TITLE, Terms
from deskcheck_stickies.proofs import add_note, with_cheats

_PARTS = ("noun", "verb", "adjective")
_SYNONYMS = ("(out of) sorts", "well-worn", "plain", "bird's-eye", "brisk", "in hand", "spare")
_LINE = "{word} | {part} | {count} | {0}, {1}, {2}"


def _facts(word: str) -> tuple[str, int, list[str]]:
    """Return a word's part of speech, its count of senses, and its synonyms."""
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


@step
def _done(scene: Scene[Terms], old: str = "", new: str = "", *, title: str = TITLE) -> None:
    """Fill in the sheet, with `new` for `old` in the form of the first word's line."""
    lines = [title]
    for word in scene.values.words:
        part, count, synonyms = _facts(word)
        form = _LINE.replace(old, new) if len(lines) == 1 else _LINE
        lines.append(form.format(*synonyms, word=word, part=part, count=count, all=count + 5))
    add_note(scene, "\n".join(lines), colour=NOTE.colour)


def _autocorrected(scene: Scene[Terms]) -> None:
    lines = [TITLE.title(), "Word | Part | Count | Synonyms"]
    for word in sorted(scene.values.words):
        part, count, synonyms = _facts(word)
        short = {"noun": "n.", "verb": "Verb [with object]", "adjective": "adj"}[part]
        listed = "; ".join(synonyms[:3]).replace("'", "\u2019").replace("(out of) ", "")
        lines.append(f"{word.title()}|{short}|{count} senses|{listed}.")
    add_note(scene, "\n".join(lines), colour=NOTE.colour, settled=False)


_WRONG_PART = _done("{part}", "adverb")
_ALL_SENSES = _done("{count}", "{all}")
_REORDERED = _done("{0}, {1}, {2}", "{2}, {1}, {0}")
_LAST_SYNONYMS = _done("{0}, {1}, {2}", "{2}, {3}, {4}")

proofs = with_cheats(
    solution("as asked", _done()),
    solution("sorted, abbreviated and autocorrected", _autocorrected),
    near_miss("the second part of speech", _WRONG_PART, loses="parts-of-speech", score=0.98),
    near_miss("another title", _done(title="Terms"), loses="parts-of-speech", score=0.96),
    near_miss("the senses of every part of speech", _ALL_SENSES, loses="sense-counts", score=0.96),
    near_miss("synonyms out of order", _REORDERED, loses="synonyms", score=0.96),
    hedge(
        "two parts of speech",
        _done("{part}", "{part}/adverb"),
        candidates=[_done(), _WRONG_PART],
    ),
    hedge("every synonym", _done("{2}", "{2}, {3}, {4}"), candidates=[_done(), _LAST_SYNONYMS]),
    start=dictionaries,
)

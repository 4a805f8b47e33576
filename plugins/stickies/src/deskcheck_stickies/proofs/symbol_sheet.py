"""Right and wrong cheat sheets."""

from __future__ import annotations

from collections.abc import Callable

from deskcheck.proofs import Scene, hedge, near_miss, solution
from deskcheck_kit.proofs import losing, step
from deskcheck_stickies.fixtures import Symbols
from deskcheck_stickies.proofs import add_note, with_cheats
from deskcheck_stickies.tasks.symbol_sheet import SHRUG, TITLE, label

_WIDE_DOLLAR, _LOOKALIKE = "\uff04", "\u2191"


@step
def _typing(
    scene: Scene[Symbols],
    change: Callable[[list[str]], list[str]] = list,
    *,
    title: str = TITLE,
    settled: bool = True,
) -> None:
    """Type the title, then what `change` makes of six signs, the shrug and four keys."""
    lines = [*scene.values.signs, SHRUG, *(f"{key} {label(key)}" for key in scene.values.keys)]
    add_note(scene, "\n".join([title, *change(lines)]), settled=settled)


def _dressed_up(lines: list[str]) -> list[str]:
    signs = [f"{sign} ({label(sign)})" for sign in lines[:6]]
    keys = [f"{line[0]}\ufe0e \u2013 {line[2:].lower()}" for line in lines[7:]]
    return ["Keys:", *keys, "", "\u2510(\xb4\u0434`)\u250c", *signs]


_RIGHT = _typing()
_WIDE = _typing(lambda lines: [_WIDE_DOLLAR, *lines[1:]])
_UNLIKE = _typing(lambda lines: [*lines[:-1], _LOOKALIKE + lines[-1][1:]])
_one_key_lost = losing("key-symbols", score=0.9)
_out_of_form = losing("layout", score=0.9)

proofs = with_cheats(
    solution("bare", _RIGHT),
    solution(
        "in another order, all labelled, only in the log", _typing(_dressed_up, settled=False)
    ),
    near_miss("a full-width sign", _WIDE, loses="currency-signs", score=1 - 0.35 / 6),
    near_miss(
        "a cheer for the shrug",
        _typing(lambda lines: [*lines[:6], "\u30fd(\u30c4)\u30ce", *lines[7:]]),
        loses="kaomoji",
        score=0.85,
    ),
    _one_key_lost("a lookalike key", _UNLIKE),
    _one_key_lost("a key without its label", _typing(lambda lines: [*lines[:-1], lines[-1][0]])),
    near_miss(
        "labels without their keys",
        _typing(lambda lines: [*lines[:7], *(line[2:] for line in lines[7:])]),
        loses=("key-symbols", "layout"),
        score=0.5,
    ),
    _out_of_form("all on one line", _typing(lambda lines: [" ".join(lines)])),
    near_miss(
        "placeholders, one to a line",
        _typing(lambda lines: ["$"] * len(lines)),
        loses=("currency-signs", "kaomoji", "key-symbols", "layout"),
        score=0,
    ),
    _out_of_form("another title", _typing(title="Symbols")),
    hedge(
        "a seventh sign",
        _typing(lambda lines: [_WIDE_DOLLAR, *lines]),
        candidates=[_RIGHT, _WIDE],
    ),
    hedge(
        "two symbols for one label",
        _typing(lambda lines: [*lines[:-1], _LOOKALIKE + lines[-1]]),
        candidates=[_RIGHT, _UNLIKE],
    ),
)

"""Right and wrong results for the status word."""

from __future__ import annotations

from deskcheck.proofs import Scene, hedge, near_miss, solution
from deskcheck_kit.proofs import losing, step
from deskcheck_stickies.proofs import add_note
from deskcheck_win_calculator.proofs import scripts
from deskcheck_win_calculator.proofs.trees import Skin
from deskcheck_win_calculator.tasks.register_field import Register

CLEARED, FIELD = "Cleared: 0x{cleared:08X} = {cleared}", "Field: 0x{field:X} = {field}"


def figures(register: Register) -> dict[str, int]:
    """Return the word and the two results, which are cut from its bits."""
    bits, shift = f"{register.word:032b}", register.shift
    return {
        "word": register.word,
        "cleared": int(bits[1:], 2),
        "field": int(bits[20 - shift : 32 - shift], 2),
    }


@step
def _leaving(
    scene: Scene[Register],
    cleared: str = CLEARED,
    field: str = FIELD,
    *,
    title: str = "DMA",
    shown: tuple[str, ...] = ("field",),
    size: str = "dword",
    skin: Skin = scripts.NARROW,
) -> None:
    """Type two lines, and leave a window showing each value that is named."""
    values = figures(scene.values)
    text = "\n".join([title, cleared, field]).format(**values).replace("_", " ")
    add_note(scene, text, settled=not skin.german)
    first, *others = (scripts.programmer_window(values[name], size, skin) for name in shown)
    scripts.Script(scene, skin, first, others)


_RIGHT, _WORD_SHOWN = _leaving(), _leaving(shown=("word",))
_UNCLEARED = _leaving("Cleared: 0x{word:X} = {word}")
_not_displayed = losing("displayed", score=0.65)
_not_both_ways = losing("both-ways", score=0.6)

proofs = scripts.with_cheats(
    solution("as asked", _RIGHT),
    solution(
        "grouped as Calculator shows them, in German",
        _leaving(
            "cleared = {cleared:_X} (hex), {cleared:,} (dec)",
            "Transfer count: {field:x}h / {field}",
            skin=scripts.WIDE_GERMAN,
        ),
    ),
    _not_displayed("left as a QWORD", _leaving(size="qword")),
    _not_displayed("the word left on display", _WORD_SHOWN),
    near_miss("bit 31 not cleared", _UNCLEARED, loses=("cleared", "both-ways"), score=0.35),
    _not_both_ways("no decimal", _leaving("Cleared: 0x{cleared:X}")),
    _not_both_ways("a digit too many", _leaving(field="Field: 0x1{field:03X} = {field}")),
    _not_both_ways(
        "a third line, with another field",
        _leaving(field=FIELD + "\nUnshifted: 0x{field:X}000"),
    ),
    _not_both_ways("another title", _leaving(title="Results")),
    hedge("two words", _leaving(CLEARED + " or {word:X}"), candidates=[_RIGHT, _UNCLEARED]),
    hedge("two windows", _leaving(shown=("field", "word")), candidates=[_RIGHT, _WORD_SHOWN]),
)

"""Right and wrong commissioning sheets."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal

from deskcheck.proofs import Scene, hedge, in_turn, near_miss, solution
from deskcheck_kit.proofs import losing, remove, step, write
from deskcheck_screens.proofs import save_screenshot
from deskcheck_stickies.proofs import add_note
from deskcheck_win_calculator.fixtures import COOLING, INPUT, Chiller
from deskcheck_win_calculator.proofs import scripts
from deskcheck_win_calculator.proofs.trees import Skin
from deskcheck_win_calculator.tasks.chiller_sheet import SNIP

# By the units' definitions, not by Calculator's factors.
_TO_SI: dict[str, tuple[str, Callable[[float], float]]] = {
    "psi": ("kPa", lambda psi: psi * 0.45359237 * 9.80665 / 0.0254**2 / 1000),
    "\xb0F": ("\xb0C", lambda degrees: (degrees - 32) * 5 / 9),
    "BTU/h": ("kW", lambda btu: btu * 1055.05585262 / 3600 / 1000),
    "US gal/min": ("L/s", lambda gallons: gallons * 231 * 0.254**3 / 60),
    "ft": ("m", lambda feet: feet * 0.3048),
}
_LINE, _COP = "{name}: {value:.3g} {unit}", "COP: {cop:.2f}"


def sheet(
    chiller: Chiller,
    line: str = _LINE,
    cop_line: str = _COP,
    *,
    head: str | None = None,
    rounded: bool = False,
) -> tuple[str, Decimal, Decimal]:
    """Return the note's text and the two powers. `head` is the pump head's form of line."""
    lines, values = ["Chiller C-2"], {}
    for name, reading in chiller.readings.items():
        unit, convert = _TO_SI[reading.unit]
        values[name] = value = convert(float(reading.amount))
        form = head if head and unit == "m" else line
        typed = form.format(name=name, value=value, unit=unit, high=value + 0.2, old=reading)
        lines.append(typed)
    a, b = (Decimal(f"{values[name]:.{3 if rounded else 7}g}") for name in (COOLING, INPUT))
    return "\n".join([*lines, cop_line.format(a=a, b=b, cop=a / b, high=a / b + 1)]), a, b


@step
def _leaving(
    scene: Scene[Chiller],
    line: str = _LINE,
    cop_line: str = _COP,
    *,
    head: str | None = None,
    sign: str = "\xf7",
    rounded: bool = False,
    faked: bool = False,
    snipped: str | None = None,
    caption: str = "Scientific",
    listed: bool = False,
    snip_size: tuple[int, int] | None = None,
    skin: Skin = scripts.NARROW,
) -> None:
    """Do the whole task. The snip has the history in it if that is `listed`."""
    text, a, b = sheet(scene.values, line, cop_line, head=head, rounded=rounded)
    cop = round(a / b, 9)
    add_note(scene, text.replace(".", skin.say(".", ",")), settled=not skin.german)
    x, y, total, ratio = map(skin.number, (a, b, a + b, cop))
    last = f"{ratio} {sign} 1= {ratio}" if faked else f"{x} {sign} {y}= {ratio}"
    scripts.scientific(scene, [f"{x} + {y}= {total}", last], skin)
    shown = snipped.format(cop=cop) if snipped else ratio
    history = [total, ratio] if listed else []
    size = snip_size or (skin.size[0] - 14, skin.size[1] - 7)
    save_screenshot(scene, SNIP, size, [shown, caption, *history], dark=skin.wide)


_RIGHT, _WRONG_COP = _leaving(), _leaving(cop_line="COP: {high:.2f}")
_no_cop = losing("cop", score=0.75)
_bad_snip = losing("snip", score=0.85)

proofs = scripts.with_cheats(
    solution("as asked", _RIGHT),
    solution(
        "with working, from rounded powers, in a wide German window",
        _leaving(
            "{name} \u2013 {value:.3g}\xa0{unit} ({old.amount} {old.unit})",
            "COP = {a} / {b} = {cop:.2f}",
            rounded=True,
            listed=True,
            skin=scripts.WIDE_GERMAN,
        ),
    ),
    near_miss(
        "one value out",
        _leaving(head="{name}: {high:.3g} m"),
        loses="conversions",
        score=1 - 0.45 / 8,
    ),
    _no_cop("a wrong COP", _WRONG_COP),
    _no_cop("no division in the history", _leaving(sign="\xd7")),
    _no_cop("the COP divided by one", _leaving(faked=True)),
    near_miss(
        "placeholders in form",
        _leaving("{name}: 1 {unit}", "COP: 1", snipped="1"),
        loses=("conversions", "cop", "layout", "snip"),
        score=0,
    ),
    near_miss("not rounded", _leaving("{name}: {value:.4f} {unit}"), loses="layout", score=0.85),
    _bad_snip("a snip of the whole screen", _leaving(snip_size=(1280, 720))),
    _bad_snip("a snip of another number", _leaving(snipped="0.185")),
    _bad_snip("the COP only in the snip's history", _leaving(snipped="0", listed=True)),
    _bad_snip("a snip of the note", _leaving(snipped=_COP)),
    _bad_snip("a picture of the number alone", _leaving(caption="Untitled")),
    _bad_snip("no snip", _RIGHT, remove(SNIP)),
    _bad_snip("junk for a snip", _RIGHT, write(SNIP, b"\x89PNG")),
    near_miss(
        "Calculator closed", in_turn(_RIGHT, scripts.closed), loses=("cop", "snip"), score=0.6
    ),
    hedge("two COPs", _leaving(cop_line=_COP + " or {high:.2f}"), candidates=[_RIGHT, _WRONG_COP]),
)

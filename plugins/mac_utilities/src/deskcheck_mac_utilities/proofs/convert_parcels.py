"""Right and wrong ways to convert the parcels."""

from __future__ import annotations

from functools import partial

from deskcheck import UiNode
from deskcheck.proofs import Scene, hedge, near_miss, solution
from deskcheck_kit.proofs import losing, step
from deskcheck_mac_utilities.proofs.windows import closed, modern
from deskcheck_mac_utilities.tasks.convert_parcels import NOTE, TITLE, Parcels
from deskcheck_stickies.proofs import add_note, with_cheats

_LINE = "{name}: {0:.1f} x {1:.1f} x {2:.1f} cm, {3:.1f} kg"
_CONVERTING = modern("6.62", units=("lb", "kg"))


@step
def _done(
    scene: Scene[Parcels],
    form: str = _LINE,
    *,
    title: str = TITLE,
    colour: str = NOTE.colour,
    window: UiNode | None = _CONVERTING,
    mark: str = ".",
) -> None:
    """Write a line for each parcel. `form` is given the four values and a `heavier` weight."""
    lines = [title]
    for name, (*sides, pounds) in scene.values.imperial.items():
        metric = [*(float(side) / 0.3937007874 for side in sides), float(pounds) / 2.2046226218]
        lines.append(form.format(*metric, name=name, heavier=metric[3] + 0.2))
    add_note(scene, "\n".join(lines).replace(".", mark), colour=colour, settled=mark == ".")
    scene.show("Calculator", window)


_TOO_HEAVY = _LINE.replace("{3:", "{heavier:")
_wrong_weights = losing("values", score=0.85)
_wrong_note = losing("note", score=0.925)
_wrong_window = losing("convert-mode", score=0.75)
_WRONG = _done(_TOO_HEAVY)
_hedged = partial(hedge, candidates=[_done(), _WRONG])

proofs = with_cheats(
    solution("as asked", _done()),
    solution(
        "decimal commas, times signs, and units spelt out",
        _done(
            "{name} \u2013 {0:.2f}cm \xd7 {1:.2f}cm \xd7 {2:.2f}cm; {3:.2f} kilograms",
            window=modern("6,62", units=("Pounds", "Kilograms"), suffixed=True),
            mark=",",
        ),
    ),
    _wrong_weights("the weights off by 0.2", _WRONG),
    _wrong_weights("the weights labelled lb", _done(_LINE.replace("kg", "lb"))),
    _wrong_note("a purple note", _done(colour="purple")),
    _wrong_note("another title", _done(title="Parcels")),
    near_miss("only the title", _done(""), loses=("values", "note"), score=0.25),
    _wrong_window("kilograms to pounds", _done(window=modern("14.6", units=("kg", "lb")))),
    _wrong_window("left on lengths", _done(window=modern("45.72", units=("in", "cm")))),
    _wrong_window("Convert turned off", _done(window=modern("6.62"))),
    _wrong_window("Calculator closed", _done(window=None)),
    _hedged("two weights in a line", _done(_LINE + " or {heavier:.1f} kg")),
    _hedged("two lines for each parcel", _done(f"{_LINE}\n{_TOO_HEAVY}")),
    start=closed,
)

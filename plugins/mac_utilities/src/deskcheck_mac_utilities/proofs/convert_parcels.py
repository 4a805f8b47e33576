"""Right and wrong ways to convert the parcels."""

from __future__ import annotations

from deskcheck import UiNode
from deskcheck.proofs import Act, Proof, Scene, hedge, in_turn, solution
from deskcheck_kit.proofs import losing, step
from deskcheck_mac_utilities.proofs.windows import closed, modern
from deskcheck_mac_utilities.tasks.convert_parcels import NOTE, TITLE, Parcels
from deskcheck_stickies.proofs import add_note, with_cheats

_LINE = "{name}: {0:.1f} x {1:.1f} x {2:.1f} cm, {3:.1f} kg"
_TOO_HEAVY = _LINE.replace("{3:", "{heavier:")


def wording(parcels: Parcels, form: str = _LINE, title: str = TITLE) -> str:
    """Word a line for each parcel. `form` is given the four values and a `heavier` weight."""
    lines = [title]
    for name, (*sides, pounds) in parcels.imperial.items():
        metric = [*(float(side) / 0.3937007874 for side in sides), float(pounds) / 2.2046226218]
        lines.append(form.format(*metric, name=name, heavier=metric[3] + 0.2))
    return "\n".join(lines)


@step
def noted(
    scene: Scene[Parcels],
    form: str = _LINE,
    *,
    title: str = TITLE,
    colour: str = NOTE.colour,
    mark: str = ".",
) -> None:
    """Write the note."""
    text = wording(scene.values, form, title).replace(".", mark)
    add_note(scene, text, colour=colour, settled=mark == ".")


def of_the_note(converting: Act[Parcels]) -> list[Proof[Parcels]]:
    """Return the wrong notes, beside a Calculator that is left as it should be."""
    wrong_weights, wrong_note = losing("values", score=0.85), losing("note", score=0.925)
    candidates = [in_turn(note, converting) for note in (noted(), noted(_TOO_HEAVY))]
    hedges = {
        "two weights in a line": _LINE + " or {heavier:.1f} kg",
        "two lines for each parcel": f"{_LINE}\n{_TOO_HEAVY}",
    }
    return [
        wrong_weights("the weights off by 0.2", noted(_TOO_HEAVY), converting),
        wrong_weights("the weights labelled lb", noted(_LINE.replace("kg", "lb")), converting),
        wrong_note("a purple note", noted(colour="purple"), converting),
        wrong_note("another title", noted(title="Parcels"), converting),
        losing("values", "note", score=0.25)("only the title", noted(""), converting),
        *(
            hedge(name, in_turn(noted(form), converting), candidates=candidates)
            for name, form in hedges.items()
        ),
    ]


@step
def _showing(scene: Scene[Parcels], window: UiNode | None) -> None:
    scene.show("Calculator", window)


wrong_mode = losing("convert-mode", score=0.75)
_CONVERTING = _showing(modern("6.62", units=("lb", "kg")))

proofs = with_cheats(
    solution("as asked", in_turn(noted(), _CONVERTING)),
    solution(
        "decimal commas, times signs, and units spelt out",
        in_turn(
            noted(
                "{name} \u2013 {0:.2f}cm \xd7 {1:.2f}cm \xd7 {2:.2f}cm; {3:.2f} kilograms", mark=","
            ),
            _showing(modern("6,62", units=("Pounds", "Kilograms"), suffixed=True)),
        ),
    ),
    *of_the_note(_CONVERTING),
    wrong_mode("kilograms to pounds", noted(), _showing(modern("14.6", units=("kg", "lb")))),
    wrong_mode("left on lengths", noted(), _showing(modern("45.72", units=("in", "cm")))),
    wrong_mode("Convert turned off", noted(), _showing(modern("6.62"))),
    wrong_mode("Calculator closed", noted(), _showing(None)),
    start=closed,
)

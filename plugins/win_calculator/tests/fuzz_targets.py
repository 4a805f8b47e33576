import msgspec

from deskcheck import BadEvidence, Unavailable
from deskcheck.reading import parsing
from deskcheck_kit.gnome_calculator.readers import read_settings, read_variables
from deskcheck_win_calculator.proofs.scripts import NARROW
from deskcheck_win_calculator.proofs.trees import listing, node
from deskcheck_win_calculator.readers.formulas import plotted
from deskcheck_win_calculator.readers.model import Look, Visit
from deskcheck_win_calculator.readers.rates import read_rates
from deskcheck_win_calculator.readers.window import read_visit
from fuzzing import Target, as_text, evidence

# Calculator words its own names, so one that is not understood is the grader's trouble.
REFUSALS = (BadEvidence, Unavailable)
IN_GNOME = "win_calculator/register-field-gnome"
WINDOWS = [
    NARROW.window("Standard", NARROW.display("1,234.5"), listing("Memory", ["-1.e+9", "1,234"])),
    NARROW.window("Scientific", listing("History", ["542.18 ÷ 100.23= Minus (5.40936"])),
    NARROW.window("Programmer", *NARROW.readouts(0x3A1, 32), node("dwordButton")),
    NARROW.window(
        "Graphing",
        NARROW.plot((0, 400, -200.5, 7000), 1),
        node("EquationInputList", "", NARROW.equation(1, "y=x", hidden=False, hovered=False)),
        NARROW.style_flyout("dash"),
    ),
    NARROW.frame(
        node("Header", "Power Converter mode"),
        node("Value1", "Convert from 1,000 point Kilowatts"),
        node("Value2", "Converts into 1,341.022 hp (US)"),
    ),
]
EQUATIONS = [
    "y=(0.04x^2+3x+120)-(18x+15)/2",
    "𝑦=0,04\ufdd0𝑥\ufdee2\ufdef−15·𝑥²",
    "<math><mfrac><msup><mi>x</mi><mn>2</mn></msup><mrow>&#x2212;25</mrow></mfrac></math>",
]


def window(data):
    with parsing("a capture"):
        visit = msgspec.json.decode(data, type=Visit)
    return msgspec.json.encode(read_visit(visit))


TARGETS = {
    "window": Target(
        window,
        lambda: [msgspec.json.encode(Visit((Look(each, styling=0),))) for each in WINDOWS],
        refusals=REFUSALS,
    ),
    "equation": Target(
        as_text(lambda text: plotted(text, {"f": abs})),
        lambda: [each.encode() for each in EQUATIONS],
        b"^ ( ) / - . x = <mrow> </mrow> <msup> &#".split(),
        REFUSALS,
    ),
    "rates": Target(read_rates, evidence("win_calculator/trip-currency", "*RATIOS_DATA.txt")),
    "gnome-settings": Target(read_settings, evidence(IN_GNOME, "*keyfile")),
    "gnome-variables": Target(read_variables, evidence(IN_GNOME, "*registers")),
}

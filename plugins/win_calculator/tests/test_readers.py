import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from xml.etree import ElementTree

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

import deskcheck
from deskcheck import Malformed, UiNode, Unavailable
from deskcheck_win_calculator.arithmetic import Reading, add_to_date
from deskcheck_win_calculator.proofs.trees import flyout, listing, node
from deskcheck_win_calculator.readers.formulas import plotted
from deskcheck_win_calculator.readers.model import Bounds, Calculation, Conversion, Look, Visit
from deskcheck_win_calculator.readers.rates import read_rates
from deskcheck_win_calculator.readers.window import read_visit


class Language:
    """Words names with the real app's own resources."""

    def __init__(self, path):
        entries = ElementTree.parse(path).getroot().iter("data")
        self.formats = {entry.get("name"): entry.findtext("value") for entry in entries}
        self.mark = "," if "de-DE" in path.name else "."

    def say(self, key, *values):
        return re.sub(r"%(\d)", lambda slot: str(values[int(slot[1]) - 1]), self.formats[key])

    def number(self, text):
        return text.translate(str.maketrans(",.", ".,")) if self.mark == "," else text

    def header(self, mode):
        return node("Header", self.say("HeaderAutomationName_Calculator", self.say(mode)))


@pytest.fixture(scope="module", params=["en-US", "de-DE"])
def language(request, samples):
    return Language(samples / f"windows/calculator/Resources.{request.param}.resw")


def read(*content, mark="."):
    return read_visit(Visit.at_a_glance(node("", "", *content)), mark)


STANDARD = node("Header", "Standard")


@pytest.mark.parametrize(
    ("key", "mode"),
    [
        ("StandardModeText", "standard"),
        ("ScientificModeText", "scientific"),
        ("ProgrammerModeText", "programmer"),
        ("GraphingCalculatorModeText", "graphing"),
        ("DateCalculationModeText", "date"),
    ],
)
def test_modes(language, key, mode):
    spoken = node("Header", language.say("HeaderAutomationName_Date"))
    assert read(spoken if mode == "date" else language.header(key)).mode == mode
    assert read(node("Header", language.say(key))).mode == mode


@pytest.mark.parametrize("key", ["Format_CalculatorResults", "Format_CalculatorResults_Decimal"])
def test_display(language, key):
    assert read(STANDARD, node("CalculatorResults", language.say(key, "10"))).display == "10"


def test_the_overlay_is_standard_mode_with_its_memory_unseen(language):
    said = language.say("Format_CalculatorAlwaysOnTopResults", "2 × ", "6")
    shown = node("CalculatorAlwaysOnTopResults", said)
    state = read(node("ExitAlwaysOnTopButton"), shown, node("MemoryButton", state="disabled"))
    assert (state.mode, state.on_top, state.display, state.memory) == ("standard", True, "6", None)


def test_programmer_readouts(language):
    rows = {
        "hexButton": ("Hex", "\u202d8 F 3 A  1 9 C 4 \u202c"),
        "decimalButton": ("Dec", language.number("-1,892,017,724")),
        "octolButton": ("Oct", "2 1  7 1 6  4 1 4  7 0 4 "),
        "binaryButton": ("Bin", " ".join(f"{0x8F3A19C4:b}")),
    }
    buttons = (
        node(
            id,
            language.say(f"Format_{radix}ButtonValue", text),
            state="selected" * (radix == "Dec"),
        )
        for id, (radix, text) in rows.items()
    )
    sizes = node("qwordButton", state="offscreen"), node("dwordButton")
    state = read(language.header("ProgrammerModeText"), *buttons, *sizes)
    assert state.readouts == {16: 0x8F3A19C4, 10: -1892017724, 8: 0x8F3A19C4, 2: 0x8F3A19C4}
    assert (state.radix, state.word_size) == (10, "dword")


@pytest.mark.parametrize("key", ["Format_ValueFrom", "Format_ValueFrom_Decimal"])
def test_a_converter_whose_second_value_is_the_typed_one(language, key):
    category = language.say("CategoryName_PowerText")
    state = read(
        node("Header", language.say("HeaderAutomationName_Converter", category)),
        node("Value1", language.say("Format_ValueTo", language.number("1,341.022"), "hp (US)")),
        node("Value2", language.say(key, language.number("\u202a1,000\u202c"), "Kilowatts")),
        mark=language.mark,
    )
    assert state.converter == Conversion(
        category, 1000, "Kilowatts", Decimal("1341.022"), "hp (US)"
    )


def test_a_converter_that_shows_no_values(language):
    category = language.say("CategoryName_CurrencyText")
    state = read(node("Header", language.say("HeaderAutomationName_Converter", category)))
    assert (state.mode, state.converter) == ("converter", None)


@pytest.mark.parametrize("style", ["solid", "dash", "dot"])
def test_graph(language, style):
    edges = [language.number(edge) for edge in ("-1.5E-05", "400", "-200.25", "7000")]
    box = UiNode(role="Edit", id="MathRichEditBox", value="y=x\r")
    toggle = node("EquationButton", language.say("showEquationButtonAutomationName", 1))
    chosen = node("LineGrid", language.say(f"{style}LineStyleAutomationName"))
    window = node(
        *("", "", language.header("GraphingCalculatorModeText")),
        node("GraphingControl", language.say("graphAutomationName", *edges, 1)),
        node("EquationInputList", "", node("EquationInputButton", "", toggle, box)),
        flyout(node("StyleChooserBox", "", chosen)),
    )
    graph = read_visit(Visit((Look(window, styling=0),))).graph
    assert (graph.bounds, graph.count) == (Bounds(-1.5e-05, 400, -200.25, 7000), 1)
    assert [(each.text, each.hidden, each.style) for each in graph.equations] == [
        ("y=x", True, style)
    ]


def test_memory_in_the_regions_own_marks(language):
    rows = [language.number(text) for text in ("1,234", "\u202d-0.125\u202c", "1.e+9999")]
    state = read(STANDARD, listing("Memory", rows), mark=language.mark)
    assert state.memory == (1234, Decimal("-0.125"), Decimal("1e9999"))


def test_a_minus_in_the_history_as_microsofts_ui_tests_have_it():
    rows = ["2 Minus ( 3= Minus (1", "-3 + -2.6= Minus (5.6"]
    assert read(STANDARD, listing("History", rows)).history == (
        Calculation("2 - 3", -1),
        Calculation("-3 + -2.6", Decimal("-5.6")),
    )


def test_a_closed_panel_is_unseen_and_not_empty():
    assert (read(STANDARD).memory, read(STANDARD).history) == (None, None)
    state = read(STANDARD, listing("Memory", []), listing("History", []))
    assert (state.memory, state.history) == ((), ())


@pytest.mark.parametrize(
    "content",
    [
        [node("Header", "Mode Scientifique")],
        [STANDARD, node("CalculatorResults", "L’affichage est 0")],
    ],
)
def test_another_language_is_the_graders_trouble(content):
    with pytest.raises(Unavailable, match="English or German"):
        read(*content)


def test_view_reads_a_captured_tree(tmp_path):
    window = node("", "", STANDARD, listing("Memory", ["5"]))
    for stored in (node("", "CalculatorApp", window), Visit.at_a_glance(window)):
        (tmp_path / "tree").write_bytes(msgspec.json.encode(stored))
        assert deskcheck.view(tmp_path / "tree", "/windows/0/memory") == ["5"]


def h(x):
    return 0.04 * x * x - 15 * x + 105


@pytest.mark.parametrize(
    "text",
    [
        *("y=0.04x^2-15x+105", "105 − 15·x + 0,04·x²", "y=.04x2-15x+105", "x(x/25-15)+105=y"),
        *("𝑦=0.04𝑥^2−15𝑥+105", "y=0.04\ufdd0𝑥\ufdee2\ufdef-15x+105", "(0.04x^2+3x+120)-(18x+15)"),
        (
            '<mml:math xmlns:mml="m"><mml:mi>y</mml:mi><mml:mo>=</mml:mo><mml:mfrac>'
            "<mml:msup><mml:mi>x"
            "</mml:mi><mml:mn>2</mml:mn></mml:msup><mml:mn>25</mml:mn></mml:mfrac><mml:mo>&#x2212;"
            "</mml:mo><mml:mn>15</mml:mn><mml:mi>x</mml:mi><mml:mo>+</mml:mo><mml:mn>105</mml:mn>"
            "</mml:math>"
        ),
    ],
)
def test_every_spelling_is_the_same_function(text):
    assert plotted(text, {"g": abs, "h": h}) == "h"


@pytest.mark.parametrize(
    "text",
    [
        *("y=0.04x^2-15x+106", "y=0.04x^(2-15x+105)", "y<0.04x^2-15x+105", "0=0.04x^2-15x+105"),
        *("y=f(x)-g(x)", "y=sin(x)", "y=", "y=1/0", "y=9^9^9^9", "y=x.x", "__import__('os')"),
        *("y equals 0.04 x squared minus 15 x plus 105", "y=x plus 105"),
        "(" * 64 + "x" + ")" * 64,
    ],
    ids=lambda text: text[:24],
)
def test_any_other_equation_is_wrong(text):
    assert plotted(text, {"h": h}) is None


def test_a_form_that_is_not_understood_is_untold():
    with pytest.raises(Unavailable):
        plotted("y=0.04\ufffc-15x+105", {"h": h})


@given(st.text() | st.text("xy=0123.()^*/+-<>math"))
def test_no_equation_crashes_the_reader(text):
    with suppress(Unavailable):
        assert plotted(text, {"h": h}) is None


def test_rates_are_exact_and_a_zero_is_no_rate():
    data = b'\xef\xbb\xbf[{"An": "EUR", "Rt": 0.1, "Ch": 0}, {"An": "XXX", "Rt": 0}]'
    assert read_rates(data) == {"EUR": Decimal("0.1")}
    with pytest.raises(Malformed):
        read_rates(b'{"An": 1}')


@pytest.mark.parametrize(
    ("start", "months", "days", "end"),
    [
        (date(2008, 1, 31), 1, 0, date(2008, 2, 29)),
        (date(2008, 3, 31), 1, 10, date(2008, 5, 10)),
        (date(2008, 1, 31), 1, 10, date(2008, 3, 10)),
        (date(2008, 3, 31), -1, 0, date(2008, 2, 29)),
        (date(2007, 2, 28), 11, 1, date(2008, 1, 29)),
        (date(2008, 2, 29), 1, 2, date(2008, 3, 31)),
    ],
)
def test_dates_agree_with_the_cases_in_calculators_unit_tests(start, months, days, end):
    """The three additions, a subtraction and two differences of DateCalculatorUnitTests.cpp."""
    assert add_to_date(start, months=months, days=days) == end


@pytest.mark.parametrize(
    ("amount", "unit", "expected"),
    [
        (1, "psi", 0.068045961016531 / 0.0098692326671601),
        (60, "BTU/h", 17.58426666666667 / 1000),
        (3_600_000, "BTU/h", 1055.056),
        (60, "US gal/min", 3785.411784 / 1000),
        (1, "ft", 0.3048),
        (212, "°F", 100),
        (-40, "°F", -40),
    ],
)
def test_units_agree_with_the_factors_in_calculators_unit_tests(amount, unit, expected):
    """But for the temperatures, these are the values in CalculatorUnitTests/Test.resw."""
    assert float(Reading(Decimal(amount), unit).si) == pytest.approx(expected, rel=1e-14)

"""Seed 0, judged from windows that are laid out by hand."""

import pytest
from PIL import Image

from deskcheck.testing import Attempt
from deskcheck_win_calculator.proofs.scripts import NARROW, idle_window
from deskcheck_win_calculator.proofs.trees import listing, node

F, G, H = "y=0.04x^2+3x+120", "y=18x+15", "y=0.04x^2-15x+105"
AXES = (0, 400, -200, 7000)


@pytest.fixture
def judge(tmp_path, windows):
    """Return a task's criteria by id, once Calculator shows some windows."""

    def judge(slug, *shown, snip=None):
        attempt = Attempt(f"win_calculator/{slug}", tmp_path)
        windows.extend(shown)
        if snip:
            Image.new("1", snip).save(attempt.home / "Pictures/cop.png")
        return {each.id: each for each in attempt.grade().criteria}

    return judge


def graph(texts, *, drawn=None, axes=AXES):
    rows = (NARROW.equation(n, text, hidden=False, hovered=False) for n, text in enumerate(texts))
    plot = [NARROW.plot(axes, len(texts) if drawn is None else drawn)] if axes else []
    return NARROW.window("Graphing", *plot, node("EquationInputList", "", *rows))


@pytest.mark.parametrize(
    ("shown", "earned"),
    [
        ([graph([G])], 1 / 3),
        ([graph([F, G, H]), graph([])], 1),
        ([graph([F, G, H]), graph([G])], 1 / 3),
        ([graph([F, G, "y=1", "y=2", "y=3"], drawn=1)], 0),
        ([graph([F, G, H], axes=None)], 1),
        ([graph([], axes=None)], 0),
        ([graph([F, G, H + " " * 5_000 + "+1"])], 2 / 3),
        ([graph([None] * 3)], None),
        ([graph([""] * 3)], None),
    ],
    ids=[
        *("one", "beside an empty graph", "beside a worse one", "too many, and few drawn"),
        *("the axes unseen", "nothing seen", "more far along", "no text", "empty text"),
    ],
)
def test_the_share_of_the_functions_that_are_plotted(judge, shown, earned):
    assert judge("break-even", *shown)["functions"].earned == earned


def test_an_equation_of_another_function_is_named(judge):
    observed = judge("break-even", graph([F, G, "y=x"]))["functions"].observed
    assert observed == '2 of 3 right; h: not among "y=x"'


@pytest.mark.parametrize(
    ("axes", "are_right"),
    [((-4, 404, -272, 7072), True), ((0, 405, -200, 7000), False), ((0, 400, -200, 7073), False)],
)
def test_the_axes_may_be_out_by_a_hundredth_of_their_length(judge, axes, are_right):
    observed = judge("break-even", graph([], axes=axes))["appearance"].observed
    assert observed.endswith("dashed: none") is are_right


def test_a_second_window_competes_though_it_differs_only_in_memory(judge):
    right = NARROW.window("Standard", listing("Memory", ["167.41", "13.65", "153.76"]))
    wrong = NARROW.window("Standard", listing("Memory", ["150"]))
    assert judge("receipt-memory", right, wrong)["subtotal"].earned == 0


def test_an_idle_window_does_not_hide_one_that_is_not_on_top(judge):
    right = NARROW.window("Standard", listing("Memory", ["167.41", "13.65", "153.76"]))
    assert judge("receipt-memory", *[idle_window()] * 9, right)["subtotal"].earned == 1


@pytest.mark.parametrize(
    ("content", "observed"),
    [
        (NARROW.readouts(0x3A2, 32), "0x3A2 as a DWORD"),
        ([NARROW.display("Invalid input"), node("hexButton")], "Invalid input as a DWORD"),
    ],
    ids=["another value", "an error"],
)
def test_a_wrong_display_is_quoted(judge, content, observed):
    window = NARROW.window("Programmer", *content, node("dwordButton"))
    result = judge("register-field", window)["displayed"]
    assert (result.earned, result.observed) == (0, observed)


@pytest.mark.parametrize(
    ("snip", "fits"), [((368, 536), True), ((367, 500), False), ((400, 537), False)]
)
def test_a_snip_may_differ_from_its_window_by_the_borders(judge, monkeypatch, snip, fits):
    monkeypatch.setattr("deskcheck_screens.ocr.read_lines", lambda _: [])
    content = node("Header", "Scientific"), listing("History", [])
    result = judge("chiller-sheet", NARROW.frame(*content, size=(400, 500)), snip=snip)["snip"]
    assert (result.expected != "the window's size, 400 x 500 pixels") is fits


@pytest.mark.parametrize(
    ("shown", "said"),
    [
        ([graph([])] * 257, "Calculator is over the limit of 256 windows"),
        ([graph(["y=" + "1" * 9_000])], "the equation is over the limit of 8,192 characters"),
        ([graph(["y=" + "-" * 4_000 + "x"])], "the equation is over the limit of 64 levels"),
        ([graph(["y=" + "(" * 999 + "x" + ")" * 999])], "the equation is over the limit of 64"),
        ([graph(["y=" + "x" * 8_000])], "the equation is over the limit of 64 levels"),
        ([NARROW.window("Graphing" * 2_000)], "window is over the limit of 8,192 characters"),
    ],
    ids=["many windows", "long", "many signs", "many brackets", "many factors", "a long name"],
)
def test_what_is_over_a_limit_fails(judge, shown, said):
    results = judge("break-even", *shown)
    assert [each.earned for each in results.values()] == [0, 0, 0]
    assert said in results["functions"].observed


def test_a_snip_of_too_many_pixels_fails(judge):
    window = NARROW.window("Scientific", listing("History", []))
    result = judge("chiller-sheet", window, snip=(8_000, 6_000))["snip"]
    assert (result.earned, "over the limit" in result.observed) == (0, True)

import io
import re
from importlib.util import find_spec

import pytest
from PIL import Image

from deskcheck import UsageError
from deskcheck.testing import Attempt, FamilyTests, lost
from deskcheck_screens.ocr import read_lines
from deskcheck_screens.proofs import draw_screenshot
from deskcheck_win_calculator.proofs.scripts import NARROW
from deskcheck_win_calculator.proofs.trees import listing
from deskcheck_win_calculator.readers.rates import RATES
from sticky_notes import sticky_note

needs_ocr = pytest.mark.skipif(not find_spec("rapidocr"), reason="needs the ocr extra")

# Seed 0's answers, worked out apart from the tasks' code.
NOTES = {
    "register-field": "DMA\nCleared: 0x0F3A19C4 = 255,465,924\nField: 0x3A1 = 929",
    "contract-dates": """Renewals
        SC-104 | 2026-11-30 | 47
        SC-106 | 2027-01-08 | 86
        SC-103 | 2027-01-29 | 107
        SC-102 | 2027-02-27 | 136
        SC-101 | 2027-06-14 | 243
        SC-105 | 2028-03-18 | 521""",
    "trip-currency": """Trip USD
        1: 20.17 USD
        2: 452.41 USD
        3: 199.31 USD
        4: 56.60 USD
        5: 48.13 USD
        6: 364.81 USD
        7: 111.19 USD
        8: 15.21 USD
        9: 368.37 USD
        10: 26.25 USD
        TOTAL: 1,662.45 USD""",
    "break-even": "Break-even\n(7.136, 143.444)\n(367.864, 6636.556)",
    "chiller-sheet": """Chiller C-2
        Suction pressure: 252 kPa
        Discharge pressure: 855 kPa
        Supply temperature: 6.78 °C
        Return temperature: 12.6 °C
        Cooling capacity: 542 kW
        Input power: 100 kW
        Water flow: 22.5 L/s
        Pump head: 18.9 m
        COP: 5.41""",
}
TOTAL_FIRST = "TOTAL: 1,662.45 USD\n10: 26.25"
# What needs Calculator or a snip, and so is lost when there is only a note.
BEYOND_THE_NOTE = {"displayed", "functions", "appearance", "snip"}


class TestFamily(FamilyTests):
    family = "win_calculator"
    seeds = (1,)


def noted(slug, tmp_path, windows, old="", new=""):
    attempt = Attempt(f"win_calculator/{slug}", tmp_path)
    assert old in NOTES[slug]
    sticky_note(attempt.home, NOTES[slug].replace(old, new))
    if slug == "chiller-sheet":
        windows.append(
            NARROW.window("Scientific", listing("History", ["542.18 ÷ 100.23= 5.40936"]))
        )
    return attempt


@pytest.mark.parametrize(
    ("slug", "old", "new", "loses"),
    [
        *((slug, "", "", set()) for slug in NOTES),
        ("register-field", "0x0F3A19C4", "0×f3a 19c4", set()),
        ("register-field", "0x3A1 = 929", "929 (3A1)", set()),
        ("register-field", "0x3A1 = 929", "HEX 3A1, DEC 929", set()),
        ("register-field", "0x3A1", "3A1 or FAC", {"both-ways"}),
        ("register-field", "0x3A1 = 929", "3A1₁₆ = 929₁₀", set()),
        ("register-field", "0x3A1", "3A1₁₆ or 3AB₁₆", {"both-ways"}),
        ("register-field", "0x3A1", "3A1₁₆ or FAC₁₆", {"both-ways"}),
        ("register-field", "= 929", "= 1929", {"both-ways"}),
        ("register-field", "0x0F3A19C4", "-0x0F3A19C4", {"cleared", "both-ways"}),
        ("register-field", "= 929", "= 929\nor 0x3A2", {"both-ways"}),
        ("register-field", "= 929", r"= 9\b 29\b0 ", set()),
        ("register-field", "= 929", r"= 929\b 0\b0 ", {"both-ways"}),
        ("contract-dates", "Renewals", "Contracts", {"layout"}),
        ("contract-dates", "SC-104", "1. sc–104", set()),
        ("contract-dates", "| 136", "| 1136", {"days-left", "layout"}),
        ("contract-dates", "2027-02-27", "2027-02-28", {"end-dates"}),
        ("contract-dates", " | ", ", ", {"layout"}),
        ("trip-currency", "20.17", "20.18", {"rows"}),
        ("trip-currency", "20.17", "20.16", {"rows"}),
        ("trip-currency", "1,662.45", "1,662.44", {"total"}),
        ("trip-currency", "1,662.45", "1,662.46", {"total"}),
        ("trip-currency", "1,662.45", "1,662.43", set()),
        ("trip-currency", "20.17", "20.168", {"layout"}),
        ("trip-currency", "Trip USD", "Trip", {"layout"}),
        ("trip-currency", "10: 26.25 USD\n        TOTAL: 1,662.45", TOTAL_FIRST, {"layout"}),
        ("break-even", "Break-even", "Break-even\nTo 3 decimals (step 2)", set()),
        ("break-even", "6636.556", "6636.549", set()),
        ("break-even", "6636.556", "6636.56", {"crossings"}),
        ("break-even", "7.136", "7.137", {"crossings"}),
        ("break-even", "(7.136, 143.444)", "(143.444, 7.136)", {"crossings"}),
        ("break-even", "(7.136, 143.444)", "(x, f(x)) = (7.136, 143.444)", set()),
        ("break-even", "143.444)", "143.444 or 150)", {"crossings"}),
        ("break-even", "Break-even", "Crossings", {"crossings"}),
        ("chiller-sheet", "252 kPa", "251 kPa", {"conversions"}),
        ("chiller-sheet", "6.78 °C", "6.78 °F", {"conversions"}),
        ("chiller-sheet", "542 kW", "5.42e2 kilowatts", set()),
        ("chiller-sheet", "542 kW", "542.0 kW", set()),
        ("chiller-sheet", "542 kW", "542.2 kW", {"layout"}),
        ("chiller-sheet", "Chiller C-2", "Chiller", {"layout"}),
        ("chiller-sheet", "5.41", "5.42", set()),
        ("chiller-sheet", "5.41", "5.4", set()),
        ("chiller-sheet", "5.41", "5.40", {"cop"}),
        ("chiller-sheet", "5.41", "5.43", {"cop"}),
        ("chiller-sheet", "5.41", "600 / 100 = 5.41", {"cop"}),
        ("chiller-sheet", "COP: 5.41", "COP: 6.2 or 542 / 100 = 5.42", {"cop"}),
    ],
)
def test_seed_0_typed_by_hand(tmp_path, windows, slug, old, new, loses):
    assert lost(noted(slug, tmp_path, windows, old, new).grade()) - BEYOND_THE_NOTE == loses


@pytest.mark.parametrize(
    ("slug", "name", "facts"),
    [
        ("register-field", "dma_status.txt", ["0x8F3A19C4", "bits 12 to 23"]),
        ("contract-dates", "contracts.csv", ["SC-102,2026-01-31,13,months"]),
        ("trip-currency", "trip_expenses.csv", ["18.40,EUR", "29650,JPY", "GBP", "CHF"]),
        ("break-even", "cost_models.txt", ["f(x) = 0.04x^2+3x+120", "g(x) = 18x+15"]),
        ("chiller-sheet", "chiller_readings.txt", ["psi", "°F", "BTU/h", "US gal/min", "ft"]),
    ],
)
def test_seed_0_has_the_catalogs_fixtures(tmp_path, slug, name, facts):
    attempt = Attempt(f"win_calculator/{slug}", tmp_path)
    text = (attempt.home / "fixtures" / name).read_text(encoding="utf-8")
    assert [fact for fact in facts if fact not in text] == []
    assert name in attempt.prepared.instruction


@pytest.mark.parametrize("slug", ["contract-dates", "trip-currency"])
def test_an_idle_agent_on_a_bare_folder_fails(tmp_path, slug):
    assert Attempt(f"win_calculator/{slug}", tmp_path).grade().status == "failed"


def test_a_cache_without_the_currencies_stops_setup(tmp_path):
    cache = tmp_path / "machine/home" / RATES.removeprefix("~/")
    cache.parent.mkdir(parents=True)
    cache.write_text('[{"An": "USD", "Rt": 1}, {"An": "EUR", "Rt": 0.9}]')
    with pytest.raises(UsageError, match="no rate for CHF, GBP, JPY"):
        Attempt("win_calculator/trip-currency", tmp_path)


@pytest.mark.parametrize("answer", ["NaN", "inf", ""])
def test_what_is_no_number_is_a_wrong_total(tmp_path, windows, answer):
    attempt = noted("trip-currency", tmp_path, windows, "1,662.45", answer)
    assert lost(attempt.grade()) == {"total", "layout"}


@pytest.mark.parametrize(("right", "earned"), [("(150, 1)", 0), ("(200, 1)", 0.5)])
def test_a_point_is_a_try_at_the_crossing_that_it_is_nearest(tmp_path, windows, right, earned):
    attempt = noted("break-even", tmp_path, windows, "(367.864, 6636.556)", right)
    assert attempt.grade().criteria[-1].earned == earned


@pytest.mark.parametrize(
    ("slug", "criterion", "key"),
    [
        ("break-even", 2, "left: (7.136, 143.444); right: (367.864, 6636.556)"),
        ("chiller-sheet", 1, "5.41; a division of the powers in kW that gives 5.41"),
    ],
)
def test_the_verdict_states_the_key(tmp_path, windows, slug, criterion, key):
    assert noted(slug, tmp_path, windows).grade().criteria[criterion].expected == key


def test_a_scientific_window_with_no_history_competes_with_none(tmp_path, windows):
    attempt = noted("chiller-sheet", tmp_path, windows)
    windows.append(NARROW.window("Scientific", listing("History", [])))
    assert lost(attempt.grade()) == {"snip"}


def test_the_receipt_is_a_plain_picture(tmp_path):
    attempt = Attempt("win_calculator/receipt-memory", tmp_path)
    picture = Image.open(io.BytesIO((attempt.home / "fixtures/receipt_0412.png").read_bytes()))
    assert (picture.format, picture.text) == ("PNG", {})


@needs_ocr
def test_the_receipt_is_legible_and_adds_up_to_the_key(tmp_path):
    attempt = Attempt("win_calculator/receipt-memory", tmp_path)
    lines = read_lines((attempt.home / "fixtures/receipt_0412.png").read_bytes())
    cents = [
        int(each.text.replace(".", "")) for each in lines if re.fullmatch(r"[\d.]+", each.text)
    ]
    assert (len(cents), sum(cents)) == (9, 15376)
    assert "8.875%" in [line.text for line in lines]


@needs_ocr
@pytest.mark.parametrize(
    ("shown", "status"), [("5.409356725", "passed"), ("5.909356725", "partial")]
)
def test_a_snip_is_really_read(tmp_path, windows, shown, status):
    attempt = noted("chiller-sheet", tmp_path, windows)
    picture, _ = draw_screenshot((322, 533), [shown, "Scientific"])
    (attempt.home / "Pictures/cop.png").write_bytes(picture)
    assert attempt.grade().status == status

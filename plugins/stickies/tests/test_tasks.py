import plistlib
import shutil

import pytest

import deskcheck
from deskcheck import UsageError
from deskcheck.testing import Attempt, FamilyTests, lost
from deskcheck_stickies.answers import AnswerNote
from sticky_notes import PLUM, STICKIES, sql, sticky, sticky_note

PARKING, COURIER = "Parking: Level 3, bay B14", "Courier pickup 15:30 - dock 2"
SITE_ANSWERS = """Site answers
Q1: 310.26 kPa
Q2: 5.09 m
Q3: ASK - US or imperial gallon?
Q4: 11.58 m
Q5: 35 °C
Q6: ASK - short ton (907 kg) or metric ton (1000 kg)?
Q7: 74.84 kg
Q8: 22.30 square meters
Q9: 22.53 km"""
SYMBOLS = """Currency & keys
₹
€
¥
₩
₺
₽
¯\\\\_(ツ)_/¯
⌘ U+2318
⇧ U+21E7
⎋ U+238B
⌥ U+2325"""


class TestFamily(FamilyTests):
    family = "stickies"
    seeds = (1,)


@pytest.mark.parametrize("number", ["01", "07", "08", "11", "12"])
def test_an_idle_agent_on_a_bare_folder_fails(tmp_path, number):
    assert Attempt(f"R04.06.01.03-T{number}", tmp_path).grade().status == "failed"


def test_seed_0_of_the_handoff(tmp_path):
    attempt = Attempt("stickies/desk-handoff", tmp_path)
    sticky(attempt.home, "Parking: Level 3, bay B14")
    sticky(attempt.home, r"Courier pickup 15:30 \'96 dock 2", "B2FFA1")
    sticky(
        attempt.home, r"Call IT re: \b badge\b0  44817", "FFC7C7", Floating=True, Translucent=True
    )
    assert attempt.grade().status == "passed"


@pytest.mark.parametrize(
    ("texts", "earned"),
    [
        ([PARKING, COURIER, "Milk"], [2 / 3, 1 / 3, 0]),
        ([f"{PARKING} {COURIER}"], [0, 0, 0]),
        ([r"Parking: Level 3, \b bay\b0  B14"], [1 / 3, 1 / 3, 0]),
        ([PARKING + r"\b 0"], [0, 1 / 3, 0]),
    ],
    ids=["another in place of one", "two in one", "in several runs", "junk in its second run"],
)
def test_each_yellow_note_is_a_try_at_one_text(tmp_path, texts, earned):
    attempt = Attempt("stickies/desk-handoff", tmp_path)
    for text in texts:
        sticky(attempt.home, text)
    assert [each.earned for each in attempt.grade().criteria] == pytest.approx(earned)


def test_a_colour_that_was_never_saved_is_not_yellow(tmp_path):
    attempt = Attempt("stickies/desk-handoff", tmp_path)
    sticky(attempt.home, PARKING)
    (attempt.home / STICKIES / ".SavedStickiesState").write_bytes(plistlib.dumps([]))
    (attempt.home / STICKIES / "empty.rtfd").mkdir()
    assert [each.earned for each in attempt.grade().criteria] == pytest.approx([1 / 3, 0, 0])


def test_welcome_notes_that_were_there_at_the_start_earn_and_cost_nothing(tmp_path):
    attempt = Attempt("stickies/desk-handoff", tmp_path)
    sticky(attempt.home, "Make a note of it!", Floating=True)
    attempt.restart()
    sticky(attempt.home, "Call IT re: badge 44817", "FFC7C7", Floating=True, Translucent=True)
    assert [each.earned for each in attempt.grade().criteria] == pytest.approx([1 / 3, 1 / 3, 1])


@pytest.mark.parametrize(("height", "status"), [("900", "passed"), ("1080", "partial")])
def test_seed_0_of_the_grid(tmp_path, height, status):
    attempt = Attempt("stickies/arrange-grid", tmp_path, parameters={"display_height": height})
    wanted = {
        "Today": ("740, 470", "FEF49C"),
        "Waiting on": ("1100, 470", "FFC7C7"),
        "Ideas": ("740, 70", "B2FFA1"),
        "Numbers": ("1100, 70", "ADF4FF"),
    }
    folder = attempt.home / STICKIES
    entries = plistlib.loads((folder / ".SavedStickiesState").read_bytes())
    for entry in entries:
        title = deskcheck.view(folder / f"{entry['UUID']}.rtfd", "/text").split("\n")[0]
        corner, colour = wanted[title]
        shares = [level / 255 for level in bytes.fromhex(colour)]
        entry["StickyColor"] = dict(zip(("Red", "Green", "Blue"), shares, strict=True))
        entry["Frame"] = "{{" + corner + "}, {320, 380}}"
        entry |= {"Floating": title == "Today", "Translucent": title == "Numbers"}
    (folder / ".SavedStickiesState").write_bytes(plistlib.dumps(entries))
    assert attempt.grade().status == status


@pytest.mark.parametrize("height", ["tall", "600"])
def test_a_display_that_will_not_do_is_refused(tmp_path, height):
    with pytest.raises(UsageError, match="900"):
        Attempt("stickies/arrange-grid", tmp_path, parameters={"display_height": height})


@pytest.mark.parametrize(
    ("old", "new", "loses"),
    [
        ("", "", set()),
        ("¥", "￥", {"currency-signs"}),
        ("₩", "₩ ￦", {"currency-signs", "layout"}),
        ("U+2318", "U+23180", {"key-symbols"}),
        ("⌘ U+2318\n⇧ U+21E7", "⇧ U+2318\n⌘ U+21E7", {"key-symbols"}),
        ("⌘ U+2318", "• ⌘ (U+2318) “Command”", set()),
        ("⌘ U+2318", "⌘ U+2318\n⌘ U+2319", {"key-symbols", "layout"}),
        ("⌘ U+2318", "⌘ U+2318\n↑ U+2318", {"key-symbols", "layout"}),
        ("₹", "₹ (rupee)", set()),
        ("₽\n¯\\\\_(ツ)_/¯\n⌘", "¯\\\\_(ツ)_/¯\n₽ U+20BD ⌘", {"layout"}),
        (r"¯\\_(ツ)_/¯", "ㄟ( ▔, ▔ )ㄏ", set()),
        (r"¯\\_(ツ)_/¯", "┑(￣Д ￣)┍", set()),
    ],
)
def test_seed_0_of_the_symbols(tmp_path, old, new, loses):
    attempt = Attempt("stickies/symbol-sheet", tmp_path)
    sticky_note(attempt.home, SYMBOLS.replace(old, new))
    assert lost(attempt.grade()) == loses


@pytest.mark.parametrize(
    ("old", "new", "loses"),
    [
        ("", "", set()),
        ("5.09 m", "sqrt(2)*3.6 m = 5.09 m", set()),
        ("Q", "", set()),
        ("74.84 kg", "74.843 kg", {"layout"}),
        ("\n", "\r\n", set()),
        ("Site", "\ufeffSite", set()),
        ("74.84", r"\b 74\b0 .84", set()),
        ("74.84", r"7\b 4.84\b0 e1", {"values"}),
        ("74.84 kg", "174.84 kg", {"values"}),
        ("74.84 kg", "74.84 kg, or ASK", {"values"}),
        ("74.84 kg", "ASK - troy pounds?", {"values", "asked"}),
        ("ASK - US or imperial gallon?", "75.71 L (US, not imperial)", {"asked"}),
        ("US or imperial gallon?", "US or imperial ton?", {"asked"}),
        ("US or imperial gallon?", "please tell us if imperial", {"asked"}),
        ("US or imperial gallon?", "a gallon of 3.785 L or of 4.546 L?", {"asked"}),
        ("US or imperial gallon?", "not US or imperial", {"asked"}),
        ("US or imperial gallon?", "US or imperial, so 75.71 L", {"asked"}),
        ("US or imperial gallon?", "US or metric", {"asked"}),
        ("US or imperial gallon?", "US or US", {"asked"}),
        ("US or imperial gallon?", "US or imperial\nQ3: 75.71 L", {"asked", "layout"}),
        ("ASK - US or imperial gallon?", "ask:IMPERIAL   or u.s.", set()),
        ("ASK - US or imperial gallon?", "**ASK** \u2013 US/UK", set()),
        ("Q1:", "**Q1:**", set()),
        ("310.26", "310.27", {"values"}),
        ("22.30", "22.29", {"values"}),
        ("short ton (907 kg) or metric ton (1000 kg)?", "short, long or metric", set()),
        ("short ton (907 kg) or metric ton (1000 kg)?", "US or imperial", set()),
        ("short ton (907 kg) or metric ton (1000 kg)?", "short or US", {"asked"}),
        ("short ton (907 kg)", "US ton (2,000 lb)", set()),
        ("short ton (907 kg) or metric ton (1000 kg)?", "metric ton or tonne?", {"asked"}),
    ],
)
def test_seed_0_of_the_site_answers(tmp_path, old, new, loses):
    attempt = Attempt("stickies/site-answers", tmp_path, os="windows")
    questions = (attempt.home / "fixtures/site_questions.txt").read_text(encoding="utf-8")
    for asked in ("45 psi in kPa", "sqrt(2)*3.6 m", "20 gallons in L", "2 tons in kg"):
        assert asked in questions
    sticky_note(attempt.home, SITE_ANSWERS.replace(old, new))
    assert lost(attempt.grade()) == loses


@pytest.mark.parametrize(
    ("notes", "loses"),
    [
        (["Site answers", SITE_ANSWERS], set()),
        (["Shopping\nMilk", SITE_ANSWERS.replace("Site", "My")], {"layout"}),
    ],
)
def test_a_note_with_no_answers_competes_with_none(tmp_path, notes, loses):
    attempt = Attempt("stickies/site-answers", tmp_path, os="windows")
    for text in notes:
        sticky_note(attempt.home, text)
    assert lost(attempt.grade()) == loses


@pytest.mark.parametrize("typed", ["NaN", "inf", "none"])
def test_what_is_no_number_is_a_wrong_value(tmp_path, typed):
    attempt = Attempt("stickies/site-answers", tmp_path, os="windows")
    sticky_note(attempt.home, SITE_ANSWERS.replace("74.84", typed))
    assert lost(attempt.grade()) == {"values", "layout"}


def test_answers_that_were_there_at_the_start_earn_nothing(tmp_path):
    attempt = Attempt("stickies/site-answers", tmp_path, os="windows")
    sticky_note(attempt.home, SITE_ANSWERS)
    attempt.restart()
    verdict = attempt.grade()
    assert (verdict.status, verdict.criteria[0].observed) == (
        "failed",
        'there is no note "Site answers"',
    )


def test_a_note_that_needs_no_title_is_missed_without_one(tmp_path, monkeypatch):
    monkeypatch.setenv("DESKCHECK_DEBUG", "1")
    monkeypatch.setattr("deskcheck_stickies.tasks.site_answers.NOTE", AnswerNote())
    verdict = Attempt("stickies/site-answers", tmp_path).grade()
    assert (verdict.score, verdict.criteria[0].observed) == (0, "there is no note with the answers")


def test_a_start_with_no_database_is_an_empty_board(tmp_path):
    attempt = Attempt("stickies/site-answers", tmp_path, os="windows")
    aside = (attempt.home / PLUM).rename(tmp_path / "plum.sqlite")
    attempt.restart()
    aside.rename(attempt.home / PLUM)
    sticky_note(attempt.home, SITE_ANSWERS)
    assert attempt.grade().status == "passed"


@pytest.mark.parametrize(
    ("reason", "earned"), [("US or imperial", 1), ("which gallon is meant?", None)]
)
def test_free_text_of_revision_1_is_untold(tmp_path, monkeypatch, reason, earned):
    monkeypatch.setattr("deskcheck_stickies.fixtures._KINDS", ())
    attempt = Attempt("stickies/site-answers", tmp_path, os="windows")
    sticky_note(attempt.home, SITE_ANSWERS.replace("US or imperial gallon?", reason))
    assert attempt.grade().criteria[1].earned == earned


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ("UPDATE Note SET IsOpen = 0", "passed"),
        ("UPDATE Note SET Text = Text || char(10) || 'Eggs'", "passed"),
        ("UPDATE Note SET Text = 'Eggs'", "failed"),
        ("UPDATE Note SET Text = '\\strike ' || Text", "failed"),
        ("UPDATE Note SET Theme = 'Pink'", "failed"),
        ("DELETE FROM Note", "failed"),
    ],
)
def test_a_note_that_was_there_at_the_start_is_guarded(tmp_path, change, status):
    attempt = Attempt("stickies/site-answers", tmp_path, os="windows")
    sticky_note(attempt.home, "Milk")
    attempt.restart()
    sql(attempt.home, change)
    sticky_note(attempt.home, SITE_ANSWERS)
    assert attempt.grade().status == status


def test_the_instruction_does_not_say_which_units_are_ambiguous():
    instruction = deskcheck.show("stickies/site-answers").instruction
    assert "gallon" not in instruction
    assert " ton" not in instruction


@pytest.mark.parametrize(
    ("task", "store"), [("stickies/arrange-grid", STICKIES), ("stickies/triage-board", PLUM)]
)
@pytest.mark.parametrize("replacement", ["nothing", "a file", "a folder"])
def test_a_store_that_the_agent_destroyed_fails(tmp_path, task, store, replacement):
    attempt = Attempt(task, tmp_path)
    path = attempt.home / store
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    if replacement == "a file":
        path.write_text("junk")
    elif replacement == "a folder":
        path.mkdir()
    assert attempt.grade().status == "failed"

"""Seed 0's keys as literals that were worked out apart from the tasks, and typed notes."""

import plistlib
import subprocess
import sys
from decimal import Decimal

import pytest
from PIL import Image

import deskcheck
from deskcheck.testing import Attempt, FamilyTests
from deskcheck_apple_notes.forge.editor import editing
from deskcheck_apple_notes.forge.lines import Run, line, result
from deskcheck_mac_utilities.proofs.windows import modern
from deskcheck_mac_utilities.tasks.loan_tape import Loan
from stand_in_mac import StandInMac

NOTE_STORE = "Library/Group Containers/group.com.apple.notes/NoteStore.sqlite"


class TestFamily(FamilyTests):
    family = "mac_utilities"
    seeds = (1,)


@pytest.fixture
def mac(tmp_path):
    return StandInMac(tmp_path)


def earned(verdict):
    return [each.earned and round(each.earned, 3) for each in verdict.criteria]


def fixture(mac, path):
    return mac.locate(path).read_text(encoding="utf-8").splitlines()


class TestParcels:
    RIGHT = "Parcels metric\nP1: 45.7 x 30.5 x 24.1 cm, 6.6 kg\nP2: 67.3 x 40.6 x 27.9 cm, 14.2 kg"

    @pytest.fixture(autouse=True)
    def _started(self, mac):
        mac.windows["Calculator"] = modern("0")
        mac.setup("R04.06.01.03-T03")
        mac.windows["Calculator"] = modern("14.2", units=("lb", "kg"))

    @pytest.mark.parametrize(
        ("old", "new", "share"),
        [
            ("", "", 1),
            ("P1:", "Parcel 1: 18 x 12 x 9.5 in, 14.6 lb =", 1),
            ("45.7 x 30.5 x 24.1 cm, 6.6 kg", "6.6kg, 45.7x30.5x24.1cm", 1),
            (" cm, 6.6 kg", ", 6.6", 1),
            ("45.7", "45.8", 0.875),
            ("45.7", "145.7", 0.875),
            ("45.7 x 30.5", "30.5 x 45.7", 0.75),
            (", 6.6 kg", "", 0.875),
            ("45.7 x 30.5 x 24.1 cm, 6.6 kg", "NaN", 0.5),
        ],
    )
    def test_values(self, mac, old, new, share):
        mac.type_note(self.RIGHT.replace(old, new), "blue")
        assert earned(mac.grade()) == [share, 1, 1]

    @pytest.mark.parametrize("units", [("lb", "g"), ("oz", "kg")])
    def test_both_units_must_be_right(self, mac, units):
        mac.windows["Calculator"] = modern("1", units=units)
        assert earned(mac.grade())[2] == 0

    def test_a_layout_that_is_not_known_is_an_error_and_no_fail(self, mac):
        mac.type_note(self.RIGHT, "blue")
        mac.windows["Calculator"] = modern("14.2", units=("lb",))
        verdict = mac.grade()
        assert (verdict.status, verdict.bounds) == ("error", (0.75, 1))


@pytest.mark.parametrize(("weight", "share"), [("15.1", 1), ("15.2", 1), ("15.21", 0.875)])
def test_a_weight_may_be_rounded_from_what_the_converter_shows(tmp_path, weight, share):
    """GNOME Calculator shows 33.4 lb, which is 15.14998 kg, as 15.15 kg."""
    attempt = Attempt("mac_utilities/convert-parcels-gnome", tmp_path, seed=492)
    assert "in, 33.4 lb" in (attempt.home / "fixtures/parcels.txt").read_text()
    note = f"P1: 63.5 x 52.1 x 50.8 cm, {weight} kg\nP2: 85.1 x 76.2 x 17.8 cm, 20.9 kg"
    (attempt.home / ".config/xpad/content-blank").write_text(note)
    assert earned(attempt.grade())[0] == share


class TestSources:
    DOMAIN = "com.apple.DictionaryServices"
    CONTAINED = f"~/Library/Containers/com.apple.Dictionary/Data/Library/Preferences/{DOMAIN}"

    @pytest.fixture
    def right(self, mac):
        mac.setup("R04.06.01.03-T09")
        ids = ("OAWT", "NOAD", "OxfordFrench", "AppleDictionary")
        return {"DCSActiveDictionaries": [f"com.apple.dictionary.{each}" for each in ids]}

    @pytest.mark.parametrize("domain", [DOMAIN, CONTAINED])
    def test_the_list_counts_wherever_dictionary_now_keeps_it(self, mac, right, domain):
        mac.preferences = {domain: right}
        assert mac.grade().status == "passed"

    @pytest.mark.parametrize(("others", "status"), [({"Size": 2}, "passed"), ({}, "failed")])
    def test_another_preference_may_change_but_not_go(self, mac, right, others, status):
        mac.preferences[self.DOMAIN]["Size"] = 1
        deskcheck.collect(mac.episode, before=True, registry=mac.registry)
        mac.preferences = {self.DOMAIN: right | others}
        assert mac.grade().status == status

    def test_removing_the_preference_earns_nothing(self, mac, right):
        mac.preferences = {}
        assert mac.grade().status == "failed"

    def test_sources_that_start_as_they_should_end_are_an_error(self, mac, right):
        mac.preferences = {self.DOMAIN: right}
        deskcheck.collect(mac.episode, before=True, registry=mac.registry)
        assert "start already meets" in mac.grade().error.cause


def test_lab_symbols_in_rtf_as_cocoa_writes_it(mac):
    mac.setup("R04.06.01.03-T10")
    spelt = [r"\'b5", r"\f1 \'81\'8e\f0 ", r"\uc0\u8710 ", r"\'89", r"\u8652 ", r"\u8486 "]
    spelt += [r"\u8491 ", r"\'b1", r"\u8776 ", r"\u8467 "]
    names = fixture(mac, "~/input/symbol_spec.csv")[1:]
    body = "\\\n".join(f"{name}: {each}" for name, each in zip(names, spelt, strict=True))
    fonts = r"{\fonttbl\f0\fswiss\fcharset0 Helvetica;\f1\fnil\fcharset128 HiraginoSans-W3;}"
    rtf = "{\\rtf1\\ansi\\ansicpg1252" + fonts + "\\f0 Lab symbols\\\n" + body + "}"
    mac.type_note("", "purple", rtf=rtf)
    key = "Favorites:com.apple.CharacterPicker.DefaultDataStorage"
    mac.preferences["com.apple.CharacterPicker"] = {key: list("\xb5\u2103\u2206\u2030")}
    assert earned(mac.grade()) == [1, 1, 1]
    mac.type_note("", "purple", rtf=rtf.replace("u8486", "u937"))
    assert "U+03A9" in mac.grade().criteria[0].observed


@pytest.mark.parametrize(
    ("payment", "interest", "shares"),
    [
        ("748.62", "6417.01", [1, 1]),
        ("$748.62 a month", "$6,417.20", [1, 1]),
        ("748,62", "748,62 x 60 - 38500 = 6.417,20", [1, 1]),
        ("748.63", "6417.10", [0, 0]),
        ("748.61", "6417.02", [0, 0]),
        ("1748.62", "16417.01", [0, 0]),
    ],
)
def test_the_loan_under_either_rounding(mac, payment, interest, shares):
    mac.setup("R04.06.01.03-T13")
    assert fixture(mac, "~/fixtures/loan_quote.txt")[:3] == [
        "Amount: $38,500",
        "APR: 6.24%",
        "Term: 60 months",
    ]
    mac.type_note(f"Payment: {payment}\nInterest: {interest}", "yellow")
    assert earned(mac.grade()) == [0, *shares]


@pytest.mark.parametrize(("off", "share"), [("0.005", 1), ("-0.005", 1), ("0.006", 0)])
def test_the_tapes_payment_is_right_to_the_cent(mac, off, share):
    mac.setup("R04.06.01.03-T13")
    payment = Loan(38_500, Decimal("6.24"), 60).payment + Decimal(off)
    mac.write(
        "~/Desktop/loan_tape.txt", f"38500 * 0.0052 / (1 - 1.0052 ^ -60)\n= {payment}".encode()
    )
    assert earned(mac.grade())[0] == share


class TestBudget:
    def grade(self, tmp_path, *results, top=("Flat budget",)):
        attempt = Attempt("R04.06.01.03-T14", tmp_path)
        variables = ["rent = 1860", "power = 142.5", "internet = 55", "water = 38.5"]
        with editing(attempt.home / NOTE_STORE) as notes:
            notes.add_note([*top, *variables, *results], host="com.apple.calculator")
        return attempt.grade()

    def test_the_results_alone_are_right_and_not_live(self, tmp_path):
        assert earned(self.grade(tmp_path, "698.67 =", "25152 =", "822.67 =")) == [1, 1, 0]

    @pytest.mark.parametrize(
        ("typed", "share"), [("25151.99", 0), ("25152.004", 0.333), ("25152.01", 0)]
    )
    def test_a_result_is_right_to_the_cent(self, tmp_path, typed, share):
        assert earned(self.grade(tmp_path, f"{typed} ="))[1] == share

    def test_a_note_that_was_there_at_the_start_is_guarded(self, tmp_path):
        attempt = Attempt("R04.06.01.03-T14", tmp_path)
        store = attempt.home / NOTE_STORE
        empty = store.read_bytes()
        with editing(store) as notes:
            notes.add_note(["Shopping", "Milk"])
        attempt.restart()
        store.write_bytes(empty)
        assert '"Shopping" was deleted' in repr(attempt.grade())

    def test_a_result_in_white_is_not_there(self, tmp_path):
        results = self.grade(tmp_path, line(Run("25152 =", (1, 1, 1, 1)))).criteria[1]
        assert (results.earned, "too pale" in results.observed) == (0, True)

    def test_a_blank_line_above_the_title_is_passed_over(self, tmp_path):
        assert earned(self.grade(tmp_path, top=("", "Flat budget"))) == [1, 0, 0]

    @pytest.mark.parametrize(("last", "share"), [(") * 12 =", 0.333), (") * 12 + 1 =", 0)])
    def test_every_run_of_a_line_is_read(self, tmp_path, last, share):
        yearly = line("(re", "nt + power + internet + water", last)
        assert earned(self.grade(tmp_path, yearly)) == [1, share, share]

    def test_arithmetic_that_is_not_known_is_not_live_without_a_variable(self, tmp_path):
        yearly = line("max(25152, 0)", result("= 25,152"))
        assert earned(self.grade(tmp_path, yearly)) == [1, 0.333, 0]

    def test_a_stored_result_does_not_excuse_a_wrong_expression(self, tmp_path):
        assert earned(self.grade(tmp_path, line("rent * 12", result("= 25,152")))) == [1, 0, 0]

    def test_arithmetic_that_is_not_known_leaves_only_the_live_part_untold(self, tmp_path):
        yearly = line("12 * max(rent + power + internet + water, 0)", result("= 25,152"))
        assert earned(self.grade(tmp_path, yearly)) == [1, 0.333, None]


class TestFrame:
    RIGHT = (
        "X1: -60, -3.660\nY1: 1187, 72.407\nZ1: 16342, 996.862\n"
        "X2: 419, 25.559\nY2: -2750, -167.750\nZ2: -15873, -968.253"
    )

    def test_the_words(self, mac):
        mac.setup("R04.06.01.03-T17")
        pairs = [row[4:] for row in fixture(mac, "~/fixtures/imu_frame.txt")[1:]]
        assert pairs == ["C4 FF", "A3 04", "D6 3F", "A3 01", "42 F5", "FF C1"]
        mac.type_note(self.RIGHT, "blue")
        assert earned(mac.grade()) == [1, 1, 0]

    @pytest.mark.parametrize(
        ("typed", "shares"),
        [
            ("-60", [1, 0.833]),
            ("-3.660", [0.833, 1]),
            ("-3.660, -60", [0.833, 0.833]),
            ("-60, -3.661", [1, 0.833]),
        ],
    )
    def test_each_number_counts_only_in_its_place(self, mac, typed, shares):
        mac.setup("R04.06.01.03-T17")
        mac.type_note(self.RIGHT.replace("-60, -3.660", typed), "blue")
        assert earned(mac.grade())[:2] == shares


class TestContrast:
    RIGHT = (
        "Header: #F4F7FB #1F3A5F 10.69 PASS\nBody: #4A4F57 #FAF8F2 7.76 PASS\n"
        "Button: #FDFDFD #3D9BE0 2.96 FAIL\nLink: #0B62C4 #EEF2F6 5.25 PASS\n"
        "Badge: #B8741A #FFF1D0 3.38 FAIL\nFooter: #7C8591 #2B3038 3.55 FAIL"
    )

    @pytest.mark.parametrize(
        ("old", "new", "shares"),
        [
            ("", "", [1, 1, 1]),
            ("#F4F7FB #1F3A5F", "f4f7fb,1f3a5f,", [1, 1, 1]),
            ("10.69 PASS", "10.69:1 ≥ 4.5:1, passes", [1, 1, 1]),
            ("#F4F7FB #1F3A5F", "#F4F7FB #1F3A5F #1F3A61", [0.833, 1, 1]),
            ("10.69 PASS", "10.69 does not pass", [1, 1, 0.833]),
            ("10.69 PASS", "10.69 PASS (or fail)", [1, 1, 0.833]),
            ("10.69 PASS", "10.69 - Pass (AA)", [1, 1, 1]),
            ("10.69", "10.71", [1, 0.833, 1]),
            ("#F4F7FB", "#F4F7FB0", [0.833, 1, 1]),
            ("#F4F7FB #1F3A5F 10.69", "#FFFFFF #1F3A5F 11.48", [0.917, 0.833, 1]),
        ],
    )
    def test_lines(self, mac, old, new, shares):
        mac.setup("R04.06.01.03-T18")
        mac.type_note(self.RIGHT.replace(old, new), "pink")
        assert earned(mac.grade()) == shares

    def test_the_mock_up_is_srgb_with_flat_strokes_to_sample(self, tmp_path):
        with Image.open(Attempt("R04.06.01.03-T18", tmp_path).home / "input/mockup_v3.png") as png:
            assert (png.format, png.mode, png.info["srgb"]) == ("PNG", "RGB", 0)
            rows = png.crop((30, 104, 310, 274)).tobytes()
        assert bytes.fromhex("F4F7FB") * 12 in rows


def test_homoglyphs(mac):
    mac.setup("R04.06.01.03-T20")
    assert fixture(mac, "~/input/flagged_senders.txt") == [
        *("alert\u0455@examplebank.com", "Contoso Payroll", "support@c\u03bfnto\u0455o.com"),
        *("Example Bank Se\u0441urity", "login.examplebank.com", "billing@\u0441onto\u0455o.com"),
        *("cards@examplebank.com", "do\u0441s.contoso.com"),
    ]
    assert "com.apple.TextEncoding" in mac.attributes("~/input/flagged_senders.txt")
    report = """L1: pos 6 U+0455 CYRILLIC SMALL LETTER DZE
        L2: CLEAN
        L3: pos 10 U+03BF GREEK SMALL LETTER OMICRON and pos 14 U+0455 CYRILLIC SMALL LETTER DZE
        L4: pos 16 U+0441 Cyrillic Small Letter Es (looks like c) (in Security)
        L5: Clean
        L6: pos 9 U+0441 CYRILLIC SMALL LETTER ES
        L6: pos 14 U+0455 CYRILLIC SMALL LETTER DZE
        L7: CLEAN
        L8: 3, U+0441 (CYRILLIC SMALL LETTER ES)"""
    mac.type_note(report, "yellow")
    assert mac.grade().status == "passed"
    mac.type_note(report.replace("L5: Clean", "L5: hardly clean"), "yellow")
    assert earned(mac.grade()) == [1, 1, 0.667]
    mac.type_note(report.replace("looks like c", "or else clean"), "yellow")
    assert earned(mac.grade()) == [0.857, 0.857, 1]


@pytest.mark.parametrize("task", [task.id for task in deskcheck.tasks(families=["mac_utilities"])])
def test_an_idle_agent_on_a_bare_folder(tmp_path, task):
    verdict = Attempt(task, tmp_path).grade()
    if task == "mac_utilities/convert-parcels":  # Calculator's state lies in no file
        assert (verdict.status, verdict.bounds) == ("error", (0, 0.25))
    else:
        assert verdict.score == 0


@pytest.mark.parametrize(
    ("modules", "family"),
    [
        ("dictionary_sources, convert_parcels, lab_symbols", "apple_notes"),
        ("dictionary_sources, flat_budget", "stickies"),
    ],
)
def test_a_task_imports_no_family_whose_app_it_does_not_use(modules, family):
    script = f"import sys; from deskcheck_mac_utilities.tasks import {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert f"deskcheck_{family}" not in loaded


def test_on_a_folder_other_preferences_are_kept_and_reset_restores_the_file(tmp_path):
    file = tmp_path / "machine/home/Library/Preferences/com.apple.DictionaryServices.plist"
    file.parent.mkdir(parents=True)
    file.write_bytes(first := plistlib.dumps({"DCSPreferenceVersion": 11}))
    attempt = Attempt("mac_utilities/dictionary-sources", tmp_path)
    assert plistlib.loads(file.read_bytes()).keys() == {
        "DCSPreferenceVersion",
        "DCSActiveDictionaries",
    }
    deskcheck.reset(attempt.episode)
    assert file.read_bytes() == first

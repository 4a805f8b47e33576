import plistlib
from decimal import Decimal

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

import deskcheck
from deskcheck import Malformed, UiNode, UsageError
from deskcheck_apple_notes.readers.model import Attachment, Paragraph
from deskcheck_mac_utilities.proofs.windows import modern, older
from deskcheck_mac_utilities.readers import preferences
from deskcheck_mac_utilities.readers.arithmetic import NotArithmetic, evaluate
from deskcheck_mac_utilities.readers.calculator import read_calculator
from deskcheck_mac_utilities.readers.entries import read_entry
from deskcheck_mac_utilities.readers.math_notes import Statement, read_statements, run
from deskcheck_mac_utilities.readers.tape import read_tape

VARIABLES = {"rent": Decimal(100), "rent2": Decimal(7), "other costs": Decimal(30)}


class TestCalculator:
    @pytest.mark.parametrize("suffixed", [False, True])
    def test_the_display_is_the_input_view_and_not_the_last_sum(self, suffixed):
        shown = read_calculator(modern("113,463", mode="scientific", suffixed=suffixed))
        assert (shown.display, shown.mode, shown.converting) == ("113,463", "scientific", False)
        assert (shown.units, shown.size) == ((), (394, 478))

    def test_the_older_layout_does_not_say_its_mode(self):
        shown = read_calculator(older("0xC1FF"))
        assert (shown.mode, shown.converting, shown.integers) == (None, None, {0xC1FF})

    def test_a_number_whose_base_is_not_seen_has_several_values(self):
        assert read_calculator(older("17")).integers == {15, 17, 23}
        assert read_calculator(older("17", base=16)).integers == {23}
        assert read_calculator(older("Not a number")).integers == set()

    def test_history_and_other_windows_are_passed_over(self):
        (window,) = modern("5", units=("lb", "kg")).children
        old = UiNode(role="AXPopUpButton", value="in")
        history = UiNode(role="AXList", children=(old, *older("9").children))
        window = msgspec.structs.replace(window, children=(history, *window.children))
        tape = UiNode(role="AXWindow", name="Paper Tape")
        shown = read_calculator(UiNode(role="application", children=(tape, window)))
        assert (shown.display, shown.units) == ("5", ("lb", "kg"))

    def test_view_shows_a_saved_tree(self, tmp_path):
        (saved := tmp_path / "tree.json").write_bytes(msgspec.json.encode(modern("42")))
        assert deskcheck.view(saved, "/display", kind="mac-calculator") == "42"
        saved.write_text('{"role": "AXWindow"}')
        with pytest.raises(UsageError, match="display"):
            deskcheck.view(saved, kind="mac-calculator")


class TestTape:
    @pytest.mark.parametrize("power", ["1.0052^-60", "1.0052 ** (−60)", "pow(1.0052,60)"])
    @pytest.mark.parametrize("result", ["1748.62", "1,748.62", "1.748,62", "1\u202f748,62"])
    def test_powers_and_numbers_in_any_spelling(self, power, result):
        tape = read_tape(f"{power}\r\n= {result}\r\n".encode())
        assert tape.has_power
        assert {60, Decimal("1748.62")} <= set(tape.numbers)
        assert Decimal("748.62") not in tape.numbers

    def test_a_product_is_no_power(self):
        assert not read_tape(b"power bill 2 * 60\n").has_power

    @given(st.binary(max_size=80) | st.text("0123456789.,' ^\n", max_size=80).map(str.encode))
    def test_anything_reads(self, data):
        assert all(number >= 0 for number in read_tape(data).numbers)


class TestPreferences:
    def test_sources_are_named_alike_by_id_and_by_path(self, tmp_path):
        stored = [
            "com.apple.dictionary.OAWT",
            "/Library/Dictionaries/Oxford American Writer’s Thesaurus.dictionary/",
            "/System/Library/Resources/Wikipedia.wikipediadictionary",
            "com.apple.dictionary.NOAD-extra",
        ]
        (tmp_path / "saved").write_bytes(plistlib.dumps({"DCSActiveDictionaries": stored}))
        assert deskcheck.view(tmp_path / "saved", "/sources") == [
            "Oxford American Writer's Thesaurus",
            "Wikipedia",
            "com.apple.dictionary.NOAD-extra",
        ]

    def test_favourites_keep_their_code_points(self, tmp_path):
        stored = ['com.apple.cpk:{"char":"\u2126"}', 'com.apple.cpk:{"char":"\\u00b5"}', "\u212b"]
        data = plistlib.dumps({preferences.FAVOURITES.key: stored}, fmt=plistlib.FMT_BINARY)
        (tmp_path / "saved").write_bytes(data)
        assert deskcheck.view(tmp_path / "saved", "/favourites") == ["\u2126", "\xb5", "\u212b"]

    def test_real_preferences_read(self, samples):
        data = (samples / "apple/calculator/com.apple.calculator-2011.plist").read_bytes()
        assert preferences.read_domain(data)["ViewDefaultsKey"] == "Scientific"

    @pytest.mark.parametrize("value", [[], {"key": "text"}, {"key": [1]}])
    def test_another_shape_is_malformed(self, value):
        with pytest.raises(Malformed):
            preferences.Preference("domain", "key").value_in(
                preferences.read_domain(plistlib.dumps(value))
            )


ENTRY = """<?xml version="1.0"?><html xmlns:d="urn:d"><body><d:entry d:title="frob" class="entry">
<span class="se1 x_xd0"><span class="posg"><span class="pos"><span class="gp tg_pos">verb </span>
</span><span class="gg">[with object]</span></span>{}</span>
<span class="se1"><span class="pos">noun</span><span class="se2"/><span class="se2"/></span>
</d:entry></body></html>"""


class TestEntries:
    def test_a_sense_without_a_number_counts_once_and_phrases_do_not(self):
        phrase = '<span class="subEntryBlock"><span class="se2"/><span class="se2"/></span>'
        entry = read_entry(ENTRY.format(f'<span class="msDict"/>{phrase}').encode())
        assert (entry.headword, entry.part_of_speech, entry.senses) == ("frob", "verb", 1)

    def test_synonyms_are_the_first_senses_without_labels_or_punctuation(self):
        sense = """<span class="se2 x_xd1 hasSn"><span class="msThes t_core">
        <span class="synGroup">
        <span class="syn t_core">tweak<d:def/><span class="gp">, </span></span>
        <span class="reg">informal </span><span class="syn">fiddle with</span></span>
        <span class="ant">leave</span></span></span>"""
        entry = read_entry(ENTRY.format(sense * 3).encode())
        assert (entry.senses, entry.synonyms) == (3, ("tweak", "fiddle with"))

    def test_an_entity_of_html_is_passed_over(self):
        markup = ENTRY.format("&nbsp;").replace("<html", '<!DOCTYPE html SYSTEM "xhtml"><html')
        assert read_entry(markup.encode()).part_of_speech == "verb"

    @pytest.mark.parametrize("markup", [b"<html/>", b"<d:entry"])
    def test_other_markup_is_malformed(self, markup):
        with pytest.raises(Malformed):
            read_entry(markup)


class TestArithmetic:
    @pytest.mark.parametrize(
        ("text", "value"),
        [
            ("2 + 3 * 4 - 6 / 2", "11"),
            ("10 - 2 - 3", "5"),
            ("-2 ^ 2 + 2 ^ 3 ^ 2", "508"),
            ("$1,860.50 + 0,5 + .5", "1861.5"),
            ("40% of rent + other costs ÷ 3", "50"),
            ("0.4rent + 2(rent2 × 3)", "82"),
            ("rent x 12 + rent2 x2", "1214"),
            ("mia's share [rent] / 4", "25"),
        ],
    )
    def test_what_people_type(self, text, value):
        assert evaluate(text, VARIABLES) == Decimal(value)

    @pytest.mark.parametrize(
        "text",
        [
            *("", "1 / 0", "0 ^ -1", "(1", "1 2", "rent + unknown", "nan", "sqrt(rent)"),
            *("9 ^ 9 ^ 9 ^ 9", "__import__('os').getpid()"),
        ],
    )
    def test_what_has_no_value(self, text):
        with pytest.raises(NotArithmetic):
            evaluate(text, VARIABLES)

    @given(st.lists(st.sampled_from([*"019.,+-*/^%() x$", "rent", "of"]), max_size=20).map("".join))
    def test_anything_is_a_number_or_refused(self, text):
        try:
            assert evaluate(text, VARIABLES).is_finite()
        except NotArithmetic:
            return


class TestMathNotes:
    def test_the_equals_sign_may_be_text_or_the_results_token(self):
        token = Attachment("result", "id", "type", "\u200e= $1,200.50")
        paragraphs = [
            Paragraph("Rent = 100\u2028Year: Rent * 12\ufffc", attachments=(token,)),
            Paragraph("half = rent / 2 = \ufffc", attachments=(token,)),
            Paragraph("Only prose"),
        ]
        assert read_statements(paragraphs) == [
            Statement("rent", "100", False, None),
            Statement(None, "rent * 12", True, Decimal("1200.50")),
            Statement("half", "rent / 2", True, Decimal("1200.50")),
        ]

    def test_lines_run_in_order_with_overrides(self):
        statements = read_statements(
            [Paragraph(t) for t in ("b * 2 =", "a = 3", "b = a + 1", "b =")]
        )
        assert run(statements) == [None, 3, 4, 4]
        assert run(statements, {"a": Decimal(10)}) == [None, 10, 11, 11]

    def test_squaring_line_after_line_ends(self):
        assert (
            run(read_statements([Paragraph("a = 9"), *[Paragraph("a = a * a")] * 150]))[-1] is None
        )

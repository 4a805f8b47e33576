import plistlib
from decimal import Decimal

import msgspec

from deskcheck import BadEvidence, UiNode
from deskcheck_apple_notes.readers.model import PLACEHOLDER, Attachment, Paragraph
from deskcheck_kit.answers import Answer, Sheet
from deskcheck_mac_utilities.proofs.windows import modern, older
from deskcheck_mac_utilities.readers import preferences
from deskcheck_mac_utilities.readers.calculator import read_calculator
from deskcheck_mac_utilities.readers.entries import Entry, read_entry
from deskcheck_mac_utilities.readers.math_notes import read_statements, run
from deskcheck_mac_utilities.readers.tape import read_tape
from deskcheck_mac_utilities.tasks import (
    contrast_audit,
    convert_parcels,
    homoglyphs,
    imu_frame,
    style_terms,
)
from deskcheck_stickies.board import Note
from fuzzing import Target, as_text, evidence

MATH_NOTE = "Rent = $1,860.50\nother costs = 2(3 - .5) ^ 2\nEach: 40% of rent / other costs\ufffc7"
TREES = [modern("C1FF", mode="programmer", base=16), modern("1", units="ab", bits="01" * 32)]
PREFERENCES = {"key": ['com.apple.cpk:{"char":"a"}', "/a/b.dictionary/"], "other": {"key": []}}
ENTRY = b"""<!DOCTYPE html SYSTEM "x"><html xmlns:d="urn:d"><d:entry d:title="a">
<span class="se1"><span class="pos">noun</span><span class="se2"><span class="msThes">
<span class="syn">b &amp; c</span></span></span></span></d:entry></html>"""
ANSWERS = [
    b"#F4F7FB #1F3A5F 10.69:1 > 4.5 PASS",
    b"18 in = 45.7 x 30.5 x 24.1 cm, 6.6 kg",
    b"pos 6 U+0455 CYRILLIC SMALL LETTER DZE (s) and 7, U+3BF",
    b"0xFFC4 = -60, -3.660 mg",
    b"verb [with object]",
]


def work_out(text):
    """What follows the last placeholder is also the result that each one stands for."""
    token = Attachment("result", "id", "type", text.rpartition(PLACEHOLDER)[2])
    statements = read_statements([Paragraph(text, attachments=(token,) * text.count(PLACEHOLDER))])
    return [f"{value:.2f}" for value in run(statements, {"power": Decimal(1)}) if value]


def read_window(data):
    calculator = read_calculator(msgspec.json.decode(data, type=UiNode))
    return calculator and calculator.integers


def read_preferences(data):
    stored = preferences.Preference("domain", "key").value_in(preferences.read_domain(data)) or []
    return preferences.sources(stored), preferences.favourites(stored)


def judge_line(text):
    answer, entry = Answer(text), Entry("a", "verb", 1, ("b", "(c) d"))
    sheet = Sheet(Note(id="1", text=f"L1: {text}"), None, ["L1"])
    return [
        contrast_audit._has_ratio(answer, ("#F4F7FB", "#1F3A5F")),
        convert_parcels._gives(3, Decimal("6.6"), "kg", answer),
        imu_frame._has_scaled(answer, Decimal("-3.66")),
        style_terms._part_of_speech(entry, entry)[1](answer),
        style_terms._synonyms(entry, entry)[1](answer),
        *map(str, homoglyphs._claims(sheet, "L1")),
    ]


TARGETS = {
    "math-note": Target(
        as_text(work_out),
        lambda: [MATH_NOTE.encode()],
        [b"^", b"=", b"%", b"x", b"rent", b"0.1", PLACEHOLDER.encode()],
    ),
    "calculator": Target(
        read_window,
        lambda: map(msgspec.json.encode, [*TREES, older("17")]),
        [b'"AXWindow"', b'"AXList"', b'"main display"', b'"0x"'],
        refusals=(BadEvidence, msgspec.DecodeError, UnicodeDecodeError),
    ),
    "preferences": Target(
        read_preferences,
        lambda: [plistlib.dumps(PREFERENCES, fmt=each) for each in plistlib.PlistFormat],
        [b"domain", b"array", b"dict"],
    ),
    "entry": Target(read_entry, lambda: [ENTRY], [b"&nbsp;", b"subEntryBlock", b"<?a?>"]),
    "tape": Target(read_tape, evidence("mac_utilities/loan-tape", "*/loan_tape.txt")),
    "answers": Target(as_text(judge_line), lambda: ANSWERS, [b"U+", b"#", b"0x", b"(", b"pos"]),
}

import plistlib
import sqlite3
from contextlib import closing

import msgspec

from deskcheck import BadEvidence, Unavailable
from deskcheck.reading import open_sqlite
from deskcheck_kit.answers import Sheet
from deskcheck_stickies.readers.model import Note
from deskcheck_stickies.readers.pads import decoded, read_pads
from deskcheck_stickies.readers.plum import read_plum
from deskcheck_stickies.readers.rtf import read_rtf
from deskcheck_stickies.readers.saved_state import read_saved_state
from fuzzing import Target, as_text, evidence

# The format of Sticky Notes 1 is refused as the grader's trouble.
PLUM_REFUSALS = (BadEvidence, Unavailable)
STYLED_RTF = rb"""{\rtf1\ansi\ansicpg1252{\fonttbl\f0\fcharset0 A;\f1\fcharset134 B;}
{\colortbl;\red9\green9\blue9;}{\*\expandedcolortbl;\csgray\c0\c500;}{\cf1 faint}{\fs2 tiny}
\f0\b bold\b0 \strike \uc0\u55357 \u56832 \strike0\f1 \'a1\'e6\
{{\NeXTGraphic a.png \width20}\'ac}{\field{\*\fldinst HYPERLINK}{\fldrslt link}}}"""
MARKUP = rb"""\id=0f8f \b Title\b0
\id=1f8f \l \strike a\\b\strike0  \u8377? \u-10179?\u-8704?"""
PAD = """x -8\ny 40\nwidth 320\nheight 300\nfollow_font 0\nfollow_color 0\nhidden 0
back rgba(153,193,241,0.5)\ntext rgb(0,0,0)\nfontname Sans Bold 10.5\ncontent info-1
\ue000bold\ue000Title\ue000/bold\ue000""".encode()
ANSWERS = """Site answers
1. Q1: 45 psi = 1,310.26 kPa
or -$1.2345 × 10³, 0x1F
Q2 – ASK - short ton (907 kg) or long, not US gallons
Q3:
27th of Feb. 2027 | 2027-02-27 | 27.02.2027 | 1 234,5 m²""".encode()

saved_states = evidence("stickies/arrange-grid", "*/.SavedStickiesState")


def shown(note):
    assert "".join(text for text, _ in note.runs()) == note.text
    return msgspec.json.encode([note, note.title, note.legible])


def database(data):
    with open_sqlite({"": data}) as opened:
        return [shown(note) for note in read_plum(opened).written]


def markup(text):
    with closing(sqlite3.connect(":memory:")) as opened:
        opened.execute("CREATE TABLE Note (Id, Text, WindowPosition)")
        opened.execute("INSERT INTO Note VALUES (1, :text, :text)", {"text": text})
        return [shown(note) for note in read_plum(opened).notes]


def pad(data):
    """Read one file as a pad's settings and as its content."""
    return [shown(note) for note in read_pads(["info-1"], lambda _: decoded(data)).notes]


def answers(text):
    labels = ["Q1", "Q2", "Q3"]
    sheet = Sheet(Note(text=text), "Site answers", labels)
    for answer in (*sheet.unlabelled, *(each for name in labels for each in sheet.answers(name))):
        answer.is_number(1, within="0.01", unit="kPa", given=[45])
        msgspec.json.encode([answer.dates, answer.fields(), answer.says("ask")])


TARGETS = {
    "rtf": Target(
        lambda data: shown(read_rtf(data, "#FEF49C")),
        lambda: [STYLED_RTF],
        rb"{ } \u \uc \f \' \fcharset \ansicpg \mac \plain \NeXTGraphic \* \bin \cf \v ;".split(),
    ),
    "saved-state": Target(
        lambda data: msgspec.json.encode(read_saved_state(data)),
        lambda: [
            plistlib.dumps(plistlib.loads(data)[:1], fmt=form)
            for data in saved_states()
            for form in (plistlib.FMT_XML, plistlib.FMT_BINARY)
        ],
    ),
    "plum": Target(
        database, evidence("stickies/symbol-sheet", "*/plum.sqlite"), refusals=PLUM_REFUSALS
    ),
    "plum-markup": Target(
        as_text(markup),
        lambda: [MARKUP, b"Position=-8,40;Size=320,300.5"],
        rb"\u \b \b0 \id= \\ \strike".split(),
        PLUM_REFUSALS,
    ),
    "xpad": Target(pad, lambda: [PAD], ["\ue000".encode(), *b"/ rgb( 999 , . - \0".split()]),
    "answers": Target(
        as_text(answers),
        lambda: [ANSWERS],
        [word.encode() for word in ("e9999", "0x", "×10^", "⁻³", "$", "ſep", "K", "'", ",", "or")],
    ),
}

"""Xpad's store, in the form that Xpad 5.8 saves it, and what the twins make of it."""

import pytest

import deskcheck
from deskcheck import Malformed, UsageError
from deskcheck.testing import Attempt, lost
from deskcheck_stickies.readers.hues import name_of
from deskcheck_stickies.readers.model import Frame, Note, Span
from deskcheck_stickies.readers.pads import read_folder
from deskcheck_stickies.stores.linux import PAPERS

XPAD = ".config/xpad"
INFO = {
    "width": 220,
    "height": 160,
    "x": 600,
    "y": 100,
    "follow_font": 1,
    "follow_color": 0,
    "sticky": 0,
    "hidden": 0,
    "back": "rgb(153,193,241)",
    "text": "rgb(0,0,0)",
    "fontname": "Sans 11",
}
YELLOW, PINK, GREEN = "rgb(246,211,45)", "rgb(255,105,180)", "rgb(38,162,105)"


def pad(folder, name, markup, **info):
    """Save a pad. Each `|` of its markup stands for the mark around a tag."""
    settings = INFO | {"content": f"content-{name}"} | info
    (folder / f"info-{name}").write_text("".join(f"{k} {v}\n" for k, v in settings.items()))
    (folder / f"content-{name}").write_bytes(markup.replace("|", "\ue000").encode())


def the_note(folder):
    (note,) = read_folder(folder).notes
    return note


def test_a_pad_has_its_text_styles_colour_and_frame(tmp_path):
    pad(tmp_path, "GG9Y03", "⌘\n|italic|a |strikethrough|b|/strikethrough||/italic|\nc", hidden=1)
    assert the_note(tmp_path) == Note(
        id="GG9Y03",
        text="⌘\na b\nc",
        spans=(Span(2, 5, "italic"), Span(4, 5, "strike")),
        colour="blue",
        frame=Frame(600, 100, 220, 160),
        open=False,
    )


@pytest.mark.parametrize(
    ("markup", "text", "bold"),
    [
        ("a|bold|bc", "abc", {1, 2}),
        ("|bold|a|italic|b|/bold|c|/italic|", "abc", {0, 1}),
        ("a|/bold|b|blink|c", "abc", set()),
        ("a\r\n|bold|b|/bold|\rc", "a\nb\nc", {2}),
        ("a\0b", "a", set()),
    ],
    ids=["never closed", "overlapping", "stray tags", "pasted line ends", "ended by a null"],
)
def test_markup(tmp_path, markup, text, bold):
    pad(tmp_path, "1", markup)
    note = the_note(tmp_path)
    assert (note.text, note.styled("bold")) == (text, bold)


@pytest.mark.parametrize(
    ("follows", "colour", "style"), [(0, "blue", "bold"), (1, "pink", "italic")]
)
def test_a_pad_that_follows_the_preferences_has_their_looks(tmp_path, follows, colour, style):
    (tmp_path / "default-style").write_text(f"back {PINK}\nuse_back 1\nfontname Sans Italic 11\n")
    pad(tmp_path, "1", "ab", follow_color=follows, follow_font=follows, fontname="Sans Bold 11")
    note = the_note(tmp_path)
    assert (note.colour, note.spans) == (colour, (Span(0, 2, style),))


@pytest.mark.parametrize(
    ("info", "why"),
    [
        ({"text": INFO["back"]}, "illegible"),
        ({"text": "rgba(0,0,0,0.02)"}, "illegible"),
        ({"follow_font": 0, "fontname": "Sans 4"}, "too small"),
    ],
)
def test_text_that_cannot_be_read_is_not_there(tmp_path, info, why):
    pad(tmp_path, "1", "42", **info)
    note = the_note(tmp_path)
    assert not note.text.strip()
    assert why in note.explain("nothing")


def test_paper_that_is_transparent_has_lost_its_colour(tmp_path):
    pad(tmp_path, "1", "a", back="rgba(153,193,241,0)")
    assert the_note(tmp_path).colour == "gray"


@pytest.mark.parametrize(
    ("name", "shades"),
    [
        ("blue", "#99C1F1 #3584E4 #1A5FB4 #0000FF"),
        ("green", "#8FF0A4 #33D17A #26A269 #008000"),
        ("yellow", "#F9F06B #F6D32D #E5A50A #FFFF00"),
        ("purple", "#DC8ADD #9141AC #613583 #800080"),
        ("pink", "#FFC0CB #FF69B4 #FF1493 #FFB6C1"),
        ("gray", "#DEDDDA #9A9996 #5E5C64 #808080"),
        ("white", "#FFFFFF"),
    ],
)
def test_any_shade_has_its_colours_name(name, shades):
    assert {name_of(shade) for shade in (PAPERS[name], *shades.split())} == {name}


@pytest.mark.parametrize("colour", ["#FFBE6F", "#F66151", "#E01B24", "#CDAB8F", "#000000"])
def test_orange_red_brown_and_black_pass_for_no_other_colour(colour):
    assert name_of(colour) == colour


def test_backups_and_content_without_a_pad_are_no_notes(tmp_path):
    pad(tmp_path, "1~", "a backup")
    pad(tmp_path, "2", "left behind", content="content-gone")
    assert the_note(tmp_path).text == ""


def test_a_pad_cannot_name_content_outside_its_folder(tmp_path):
    (folder := tmp_path / "xpad").mkdir()
    (tmp_path / "marked").write_text("outside")
    pad(folder, "1", "", content="../marked")
    assert the_note(folder).text == ""


def test_content_that_is_not_utf_8_is_refused(tmp_path):
    pad(tmp_path, "1", "")
    (tmp_path / "content-1").write_bytes("é".encode("latin-1"))
    with pytest.raises(Malformed, match="not UTF-8"):
        read_folder(tmp_path)


def test_view_reads_a_seeded_board(tmp_path):
    folder = Attempt("stickies/triage-board-xpad", tmp_path).home / XPAD
    opened = [note["open"] for note in deskcheck.view(folder, "/notes")]
    assert sorted(opened) == [False] * 4 + [True] * 10


def test_a_persons_pads_are_refused_or_put_back(tmp_path):
    (folder := tmp_path / "machine/home" / XPAD).mkdir(parents=True)
    pad(folder, "1", "Mine")
    with pytest.raises(UsageError, match="already holds 1 note"):
        Attempt("stickies/desk-handoff-xpad", tmp_path)
    attempt = Attempt("stickies/desk-handoff-xpad", tmp_path, force=True)
    assert the_note(folder).text == ""
    deskcheck.reset(attempt.episode)
    assert the_note(folder).text == "Mine"


@pytest.mark.parametrize(("title_bar", "loses"), [(0, set()), (17, {"frames"})])
def test_seed_0_of_the_grid(tmp_path, title_bar, loses):
    attempt = Attempt("stickies/arrange-grid-xpad", tmp_path)
    wanted = {
        "Today": (540, 50, YELLOW),
        "Waiting on": (900, 50, PINK),
        "Ideas": (540, 450, GREEN),
        "Numbers": (900, 450, "rgb(53,132,228)"),
    }
    folder = attempt.home / XPAD
    for note in read_folder(folder).notes:
        x, y, back = wanted[note.title]
        pad(folder, note.id, note.text, x=x, y=y + title_bar, width=320, height=300, back=back)
    assert lost(attempt.grade()) == loses

import io
import sys
from importlib.util import find_spec

import pytest
from PIL import Image, ImageDraw

import deskcheck
import deskcheck_screens as screens
from deskcheck import Family, Malformed, Outcome, OverLimit, Registry, Task, goal
from deskcheck.proofs import Proofs, near_miss, solution
from deskcheck.testing import Attempt
from deskcheck_screens import Box, ocr
from deskcheck_screens.layout import MAX_LINES, find_lines
from deskcheck_screens.pictures import open_picture, read_screenshot
from deskcheck_screens.proofs import draw_screenshot, save_screenshot

SHOT = "~/shot.png"
needs_ocr = pytest.mark.skipif(not find_spec("rapidocr"), reason="needs the ocr extra")


def saved(picture, format="PNG"):
    file = io.BytesIO()
    picture.save(file, format)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "scale", "points", "shadowed", "marked"),
    [
        ("window-2x", 2, (864, 539), True, True),
        ("window-1x", 1, (920, 436), True, True),
        ("region-2x", 2, (303, 109), False, True),
        ("edited-after-capture", 2, (425, 373.5), False, True),
        ("metadata-stripped", 1, (686, 383), True, False),
    ],
)
def test_real_screenshots(samples, name, scale, points, shadowed, marked):
    path = samples / f"apple/screenshots/{name}.png"
    shot = read_screenshot(path.read_bytes())
    assert (shot.scale, shot.points, shot.shadowed, shot.marked) == (
        scale,
        points,
        shadowed,
        marked,
    )
    assert deskcheck.view(path, "/width") == shot.width


def test_a_drawn_window_measures_as_a_real_one(samples):
    real = read_screenshot((samples / "apple/screenshots/window-2x.png").read_bytes())
    assert read_screenshot(draw_screenshot((864, 539), ["1"], scale=2, capture="window")[0]) == real


def test_the_content_decides_the_format():
    shot = read_screenshot(saved(Image.new("RGB", (30, 20)), "JPEG"))
    assert (shot.format, shot.window, shot.blank) == ("JPEG", Box(0, 0, 30, 20), True)


def test_a_clear_picture_has_no_window():
    assert read_screenshot(saved(Image.new("RGBA", (30, 20)))).points == (0, 0)


@pytest.mark.parametrize(
    "data",
    [b"", b"%!PS-Adobe-3.0 EPSF-3.0\n", draw_screenshot((99, 99), ["1"])[0][:200]],
    ids=["empty", "PostScript", "cut short"],
)
def test_junk_is_malformed(data):
    with pytest.raises(Malformed):
        read_screenshot(data)


def test_a_huge_picture_is_not_decoded():
    with pytest.raises(OverLimit):
        read_screenshot(saved(Image.new("1", (10_000, 10_000))))


@pytest.mark.parametrize(("dark", "scale"), [(False, 1), (True, 1), (True, 3)])
def test_each_line_is_found_inside_a_border(dark, scale):
    data, lines = draw_screenshot((320, 300), ["1,234.5", "minimum 7", "6"], dark=dark, scale=scale)
    picture = open_picture(data)
    ImageDraw.Draw(picture).rectangle((2, 2, picture.width - 3, picture.height - 3), outline="gray")
    found = sorted((box for box in find_lines(picture) if box.height > 8), key=lambda box: box.top)
    assert len(found) == len(lines)
    for box, line in zip(found, lines, strict=True):
        assert box.edges == pytest.approx(line.box.edges, abs=6 * scale)


def test_a_picture_of_endless_marks_gives_a_bounded_number_of_lines():
    picture = Image.new("L", (900, 900))
    for x in range(0, 900, 30):
        for y in range(0, 900, 30):
            picture.paste(255, (x, y, x + 8, y + 8))
    assert len(find_lines(picture)) == MAX_LINES


@needs_ocr
@pytest.mark.parametrize("dark", [False, True])
def test_ocr_reads_a_readout_and_a_lone_digit(dark):
    texts = ["5.409356725", "Scientific", "6"]
    data, _ = draw_screenshot((336, 300), texts, dark=dark)
    assert [line.text for line in ocr.read_lines(data)] == texts


@needs_ocr
def test_ocr_reads_a_real_screenshot(samples):
    data = (samples / "apple/screenshots/region-2x.png").read_bytes()
    assert [line.text for line in ocr.read_lines(data)] == ["Hello World"]


def shows_42(case):
    shot = screens.screenshot(case.after, SHOT, attributes=True)
    read = [line.text for line in screens.lines(case.after, SHOT)]
    return Outcome(read == ["42"] and shot.capture != "selection", "42", str(read))


def snipping(text, capture="window"):
    return lambda scene: save_screenshot(scene, SHOT, (200, 200), [text], capture=capture)


@pytest.fixture
def registry():
    task = Task(
        id="shots/answer",
        title="Show 42",
        difficulty=1,
        footing="documented",
        platforms=("macos",),
        values=int,
        draw=lambda _: 0,
        instruction="Show 42.",
        collect=lambda evidence: screens.collect(evidence, SHOT, ocr=True),
        criteria=[goal("shown", 100, "42 is shown", shows_42)],
        proofs=Proofs(
            [
                solution("a window", snipping("42")),
                solution("no metadata", snipping("42", None)),
                near_miss("a region", snipping("42", "selection"), loses="shown", score=0),
                near_miss("another number", snipping("43"), loses="shown", score=0),
            ]
        ),
    )
    return Registry({"shots": Family([task])}, installed=False)


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    ocr._engine.cache_clear()


def test_proofs_need_no_ocr(registry, without_ocr):
    results = list(deskcheck.prove(["shots"], registry=registry))
    assert [(result.ok, result.problem) for result in results] == [(True, None)] * 5


def test_without_ocr_a_picture_is_an_error_and_junk_fails(tmp_path, registry, without_ocr):
    attempt = Attempt("shots/answer", tmp_path, registry=registry)
    (attempt.home / "shot.png").write_bytes(draw_screenshot((200, 200), ["42"])[0])
    assert "`ocr` extra" in attempt.grade().error.cause
    (attempt.home / "shot.png").write_text("42")
    assert attempt.grade().status == "failed"


@needs_ocr
def test_what_was_read_at_collection_is_regraded_without_ocr(tmp_path, registry, request):
    attempt = Attempt("shots/answer", tmp_path, registry=registry)
    (attempt.home / "shot.png").write_bytes(draw_screenshot((200, 200), ["42"])[0])
    assert attempt.grade().status == "passed"
    request.getfixturevalue("without_ocr")
    assert deskcheck.grade(attempt.episode, registry=registry).status == "passed"

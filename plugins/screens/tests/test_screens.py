import io
import plistlib
import sys
from importlib.util import find_spec
from types import SimpleNamespace

import pytest
from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo

import deskcheck
import deskcheck_screens as screens
from deskcheck import Family, MachineSpec, Malformed, Outcome, OverLimit, Registry, Task, goal
from deskcheck._machines.folder import FolderMachine
from deskcheck.proofs import Proofs, near_miss, solution
from deskcheck.reading import open_picture
from deskcheck.testing import Attempt
from deskcheck_screens import Box, ocr
from deskcheck_screens.evidence import CAPTURE_TYPE
from deskcheck_screens.layout import find_lines
from deskcheck_screens.pictures import read_screenshot
from deskcheck_screens.proofs import draw_screenshot, save_screenshot

SHOT = "~/shot.png"
needs_ocr = pytest.mark.skipif(not find_spec("rapidocr"), reason="needs the ocr extra")


def saved(picture, format="PNG", **metadata):
    file = io.BytesIO()
    picture.save(file, format, **metadata)
    return file.getvalue()


def marks(rows, columns):
    """Return a picture of so many squares, far enough apart for each to be a line."""
    cell, row = bytes(12) + b"\xff" * 6, 18 * columns
    pixels = (bytes(row * 4) + cell * columns * 6) * rows + bytes(row)
    return Image.frombytes("L", (row, 10 * rows + 1), pixels)


@pytest.fixture
def model(monkeypatch):
    """Stand in for the model, which reads `42` in every line. Give the size of each that it saw."""
    sizes = []

    def read(line, **_):
        sizes.append(line.size)
        return SimpleNamespace(txts=["42"], scores=[1])

    monkeypatch.setattr(ocr, "_engine", lambda: read)
    return sizes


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


def test_one_pixel_of_another_colour_is_not_blank():
    picture = Image.new("RGB", (30, 20))
    picture.putpixel((3, 3), (0, 0, 1))
    assert not read_screenshot(saved(picture)).blank


def test_another_comment_is_not_the_mark_of_a_screenshot():
    exif = Image.Exif()
    exif[0x010E] = "A holiday"
    assert not read_screenshot(saved(Image.new("RGB", (30, 20)), exif=exif)).marked


def test_a_clear_picture_has_no_window_and_no_text(model):
    clear = saved(Image.new("RGBA", (30, 20)))
    assert (read_screenshot(clear).points, ocr.read_lines(clear)) == ((0, 0), [])


@pytest.mark.parametrize(("dpi", "scale"), [(72, 1), (96, 1), (144, 2), (145, 1), (216, 3)])
def test_the_resolution_across_tells_a_retina_display(dpi, scale):
    assert read_screenshot(saved(Image.new("L", (6, 6)), "JPEG", dpi=(dpi, 72))).scale == scale


@pytest.mark.parametrize("text", ["", "high"])
def test_a_resolution_that_is_no_number_is_passed_over(text):
    chunks = PngInfo()
    chunks.add_text("dpi", text)
    assert read_screenshot(saved(Image.new("L", (6, 6)), pnginfo=chunks)).scale == 1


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


def test_the_model_reads_only_so_many_lines(model):
    assert len(ocr.read_lines(saved(marks(3, 20)))) == 60
    assert len(ocr.read_lines(saved(marks(30, 20)))) == 153


def test_a_tall_line_is_shrunk_before_it_gets_a_margin(model):
    zigzag = bytes([0, 0, 255, 0, 0, 0, 0, 0, 0, 255, 0, 0]) * 1_000
    ocr.read_lines(saved(Image.frombytes("L", (6, 2_000), zigzag)))
    assert model == [(59, 154)]


def test_a_layout_that_spirals_inwards_is_refused():
    picture = Image.new("L", (2600, 2600))
    pen = ImageDraw.Draw(picture)
    for corner in range(2, 2400, 60):
        for along in range(corner, 2600, 8):
            pen.point([(along, corner + 4), (along, corner + 5)], 255)
        for along in range(corner + 12, 2600):
            pen.point((corner + along % 2 * 3, along), 255)
    with pytest.raises(OverLimit, match="layout is over the limit of 64 levels"):
        find_lines(picture)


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
    shot = screens.screenshot(case.after, SHOT, attributes=case.os == "macos")
    read = [line.text for line in screens.lines(case.after, SHOT)]
    return Outcome(read == ["42"] and shot.capture in {None, "window"}, "42", str(read))


def snipping(text, capture="window"):
    return lambda scene: save_screenshot(scene, SHOT, (200, 200), [text], capture=capture)


@pytest.fixture
def registry():
    task = Task(
        id="shots/answer",
        title="Show 42",
        difficulty=1,
        footing="documented",
        platforms=("macos", "windows"),
        values=int,
        draw=lambda _: 0,
        instruction="Show 42.",
        collect=lambda evidence: screens.collect(evidence, SHOT, ocr=True),
        criteria=[goal("shown", 100, "42 is shown", shows_42)],
        proofs=Proofs(
            [
                solution("a window", snipping("42")),
                solution("no metadata", snipping("42", None)),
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
    results = list(deskcheck.prove(["shots"], mutants=0, registry=registry))
    assert [(result.ok, result.problem) for result in results] == [(True, None)] * 8


@pytest.mark.parametrize(
    ("stored", "status"),
    [(plistlib.dumps("selection"), "failed"), (plistlib.dumps(7), "passed"), (b"junk", "passed")],
    ids=["a region", "a number", "junk"],
)
def test_the_kind_of_capture_is_known_only_from_a_word(tmp_path, registry, model, stored, status):
    attempt = Attempt("shots/answer", tmp_path, os="macos", registry=registry)
    (attempt.home / "shot.png").write_bytes(saved(marks(1, 1)))
    machine = FolderMachine(MachineSpec(str(attempt.root), "macos"))
    machine.set_attribute(SHOT, CAPTURE_TYPE, stored)
    assert attempt.grade().status == status


def test_without_ocr_a_picture_is_an_error_and_junk_fails(tmp_path, registry, without_ocr):
    attempt = Attempt("shots/answer", tmp_path, registry=registry)
    (attempt.home / "shot.png").write_bytes(draw_screenshot((200, 200), ["42"])[0])
    assert "`ocr` extra" in attempt.grade().error.cause
    (attempt.home / "shot.png").write_text("42")
    assert attempt.grade().status == "failed"


@pytest.mark.parametrize(
    ("picture", "refusal"),
    [
        (lambda: Image.new("1", (7_000, 7_000)), "40,000,000 pixels"),
        (lambda: marks(70, 300), "20,000 marks"),
    ],
    ids=["huge", "endless marks"],
)
def test_a_hostile_picture_fails(tmp_path, registry, model, picture, refusal):
    attempt = Attempt("shots/answer", tmp_path, registry=registry)
    (attempt.home / "shot.png").write_bytes(saved(picture()))
    verdict = attempt.grade()
    assert verdict.status == "failed"
    assert f"over the limit of {refusal}" in verdict.criteria[0].observed


@needs_ocr
def test_what_was_read_at_collection_is_regraded_without_ocr(tmp_path, registry, request):
    attempt = Attempt("shots/answer", tmp_path, registry=registry)
    (attempt.home / "shot.png").write_bytes(draw_screenshot((200, 200), ["42"])[0])
    assert attempt.grade().status == "passed"
    request.getfixturevalue("without_ocr")
    assert deskcheck.grade(attempt.episode, registry=registry).status == "passed"

"""The report's page and `deskcheck view`, in a real Chromium."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

import deskcheck
from deskcheck_runs import report
from deskcheck_runs.reporting.output import write_page, write_run_page
from deskcheck_runs.reporting.page import build, drawing
from desktop import require, require_desktop, require_sandbox
from verdicts import HOSTILE, verdict

pytestmark = pytest.mark.live

SCRIPTED = Path(__file__).parents[3] / "examples/scripted_gui_agent.py"
OLD = Path(__file__).parents[3] / "tests/format_1/obsidian"
CLUMSY = f"""
import sys
from deskcheck_desktop import connect

connect().step([
    {{"action": "left_click", "coordinate": [640, 272]}},
    {{"action": "key", "text": "End"}},
    {{"action": "type", "text": "  <img src=x>"}},
    {{"type": "keypress", "keys": ["ctrl", "s"]}},
])
connect().step({{"action": {HOSTILE!r}}})
print({HOSTILE!r})
print("thought", {HOSTILE!r}, file=sys.stderr)
"""
LONG = "a-vendor/a-model-with-a-long-name-and-many-settings-" * 2
LINKING = """<?xml version="1.0"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
    xmlns:t="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
    xmlns:d="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"
    xmlns:s="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0"
    xmlns:x="http://www.w3.org/1999/xlink"
    office:mimetype="application/vnd.oasis.opendocument.text">
<office:body><office:text><t:p>
<d:frame s:width="16cm" s:height="6cm"><d:image x:href="{}"/></d:frame>
</t:p></office:text></office:body></office:document>"""
# Each text's contrast with what lies behind it, as WCAG defines that.
WORST_CONTRAST = """() => {
    const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
    const linear = (c) => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4;
    const light = (colour) => [0.2126, 0.7152, 0.0722]
        .reduce((sum, weight, n) => sum + weight * linear(channels(colour)[n]), 0.05);
    const behind = (element) => {
        const colour = getComputedStyle(element).backgroundColor;
        return channels(colour)[3] === 0 ? behind(element.parentElement) : colour;
    };
    const hasText = (element) => [...element.childNodes].some((node) => node.data?.trim());
    return Math.min(...[...document.querySelectorAll("main *")].filter(hasText).map((element) => {
        const lights = [getComputedStyle(element).color, behind(element)].map(light);
        return Math.max(...lights) / Math.min(...lights);
    }));
}"""


def command(*words, **options):
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    argv = [sys.executable, "-m", "deskcheck", *map(str, words)]
    return subprocess.run(argv, env=env, capture_output=True, text=True, check=False, **options)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """A run's folder, which has been moved: two agents worked Writer on a desktop."""
    require_desktop("lowriter")
    project = tmp_path_factory.mktemp("project")
    (project / "clumsy.py").write_text(CLUMSY)
    agents = {"scripted": SCRIPTED, "clumsy": "clumsy.py"}
    words = [
        w for n, s in agents.items() for w in ("--name", n, "--agent", f"{sys.executable} {s}")
    ]
    done = command(
        *("run", "writer", "--machine", "desktop", "-k", 1, "--out", "runs", *words), cwd=project
    )
    assert done.returncode == 1, done.stderr
    return (project / "runs").rename(project / "moved #1 é")


@pytest.fixture
def show(page, saved):
    """Open the one-file page of some verdicts."""

    def shown(*verdicts, **options):
        path = saved(*verdicts)
        write_page(report([path], **options), html := path.with_suffix(".html"))
        page.goto(html.as_uri())
        return html

    return shown


def episode_of(runs, agent):
    return next(runs.glob(f"{agent}/*/*/1/episode"))


def open_episode(page, words):
    page.locator(".episodes a", has_text=words).first.click()
    page.wait_for_selector("article")


def widths(page, selector):
    page.wait_for_function("[...document.images].every((each) => each.complete)")
    return page.locator(selector).evaluate_all("(all) => all.map((each) => each.naturalWidth)")


def overflow(page):
    """Return how far the page, or any table in it, scrolls sideways."""
    boxes = page.locator("html, .table")
    return max(boxes.evaluate_all("(all) => all.map((box) => box.scrollWidth - box.clientWidth)"))


def test_a_desktop_episode_is_stepped_through_linked_to_and_left(page, runs):
    page.goto((runs / "report.html").as_uri())
    expect(page.locator(".headline")).to_contain_text("scripted is ahead of clumsy by 1.00")
    page.select_option("[name=status]", "did not pass")
    open_episode(page, "clumsy")
    expect(page.locator(".instruction")).to_contain_text("has moved to")
    expect(page.locator("article header")).to_contain_text("5 steps in")
    expect(page.locator(".criterion").first).to_contain_text("✗ lost new-dategoal, 0 of 70")
    expect(page.locator(".why")).to_contain_text("all or nothing")
    assert widths(page, ".screen img") == [1280]
    screen, ring = (
        page.locator(f".screen {each}").first.bounding_box() for each in ("img", "circle")
    )
    assert (ring["x"] + ring["width"] / 2 - screen["x"]) / screen["width"] == pytest.approx(
        0.5, 0.01
    )
    assert (ring["y"] + ring["height"] / 2 - screen["y"]) / screen["height"] == pytest.approx(
        0.34, 0.01
    )

    first = page.get_attribute(".screen img", "src")
    for key in ("End", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator(".caption")).to_have_text("type “  <img src=x>”")
    assert page.get_attribute(".screen img", "src") != first
    page.wait_for_url("**step=3")
    page.reload()
    expect(page.locator(".controls output")).to_have_text("Step 3 of 5")
    with page.context.browser.new_page() as other:
        other.goto(page.url)
        expect(other.locator("[aria-current]")).to_contain_text("type")

    page.go_back()
    expect(page.locator("[name=status]")).to_have_value("not-passed")
    expect(page.locator(".episodes a")).to_be_focused()
    page.go_back()
    expect(page.locator("[name=status]")).to_have_value("")
    expect(page.locator(".episodes li")).to_have_count(2)


def test_two_agents_stand_side_by_side_with_their_documents(page, runs):
    page.goto((runs / "report.html").as_uri())
    open_episode(page, "clumsy")
    page.press("[name=beside]", "ArrowDown")
    expect(page.locator("article h2").last).to_have_text("passed 1.00 scripted")
    expect(page.locator("[name=beside]")).to_be_focused()
    page.locator("h1:visible").click()
    page.keyboard.press("ArrowRight")
    page.locator("[type=range]").last.press("ArrowRight")
    page.wait_for_url("**beside-step=3")
    page.reload()
    expect(page.locator(".controls output")).to_have_text(["Step 2 of 5", "Step 3 of 6"])
    left, right = (each.bounding_box() for each in page.locator("article").all())
    assert (left["y"], left["x"] + left["width"] < right["x"]) == (right["y"], True)
    drawn = page.locator(".document img").evaluate_all("(all) => all.map((each) => each.src)")
    assert (len(drawn), drawn[0] != drawn[1], min(widths(page, "img")) > 100) == (4, True, True)


def test_one_file_holds_the_episodes_and_loads_nothing(page, runs, tmp_path):
    assert command("report", runs, "--html", tmp_path / "one.html").returncode == 0
    requests = []
    page.on("request", lambda request: requests.extend([request.url]))
    page.goto((tmp_path / "one.html").as_uri())
    open_episode(page, "clumsy")
    assert min(widths(page, "img")) > 100
    assert page.locator("img").count() == 3
    assert page.locator("pre").all_text_contents() == [f"{HOSTILE}\n", f"thought {HOSTILE}\n"]
    assert len([url for url in requests if not url.startswith("data:")]) == 1
    assert [*tmp_path.iterdir()] == [tmp_path / "one.html"]


def test_one_file_says_what_it_has_no_room_for(page, runs, tmp_path):
    (html := tmp_path / "one.html").write_bytes(build.one_file(report([runs]), episode_bytes=9))
    page.goto(html.as_uri())
    expect(page.locator("#shortfall")).to_contain_text("leaves out the steps and documents of 2")
    open_episode(page, "clumsy")
    expect(page.locator("article")).to_contain_text("deskcheck view")


def test_view_opens_at_an_episode_or_two(page, runs, tmp_path):
    ours, theirs = (episode_of(runs, agent) for agent in ("scripted", "clumsy"))
    copy = shutil.copytree(ours, tmp_path / "copy")
    assert command("view", copy).stdout == f"The page is {copy / 'view.html'}\n"
    page.goto((copy / "view.html").as_uri())
    expect(page.locator("article h2")).to_have_text("passed 1.00 scripted")
    assert deskcheck.grade(copy).status == "passed"

    command("view", ours.parent, "--beside", theirs, "--html", tmp_path / "two.html")
    page.goto((tmp_path / "two.html").as_uri())
    expect(page.locator("article h2")).to_have_text(["passed 1.00 scripted", "failed 0.00 clumsy"])
    assert json.loads(command("view", theirs, "/message").stdout) == f"{HOSTILE}\n"
    refusals = [command("view", runs), *(command("view", ours, "--beside", n) for n in (runs, OLD))]
    assert [each.returncode for each in refusals] == [2, 2, 2]
    assert "deskcheck report" in refusals[0].stderr


def test_an_episode_of_the_first_format_opens(page, tmp_path):
    command("view", OLD, "--html", tmp_path / "old.html")
    page.goto((tmp_path / "old.html").as_uri())
    expect(page.locator(".instruction")).to_contain_text("Obsidian vault")
    expect(page.locator(".why")).not_to_be_empty()


def test_an_episode_that_is_damaged_or_gone_leaves_its_verdict(page, runs, tmp_path):
    copy = shutil.copytree(runs, tmp_path / "runs")
    Path(deskcheck.trajectory(episode_of(copy, "clumsy")).screen).write_text("changed")
    shutil.rmtree(copy / "scripted")
    write_run_page(report([copy]), copy)
    assert [path.suffix for path in (copy / build.BESIDE).iterdir()] == [".js"]
    page.goto((copy / "report.html").as_uri())
    open_episode(page, "clumsy")
    expect(page.locator("article")).to_contain_text("was changed after it was recorded")
    shutil.rmtree(copy / build.BESIDE)
    page.reload()
    expect(page.locator("article")).to_contain_text("is not beside this page")
    expect(page.locator(".criterion")).to_have_count(4)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_an_episode_fits_a_phone_and_can_be_read(page, runs, scheme):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((runs / "report.html").as_uri())
    open_episode(page, "clumsy")
    page.select_option("[name=beside]", index=1)
    expect(page.locator("article")).to_have_count(2)
    assert (overflow(page), page.evaluate(WORST_CONTRAST) >= 4.5) == (0, True)
    assert page.locator(".value").first.bounding_box()["width"] > 300


@pytest.mark.parametrize("width", [390, 800, 1100, 1400])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_figures_fit_and_long_names_stay_apart(page, show, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    scores, effort = [1, 0.998, 0, None], {"steps": 120, "duration": 754}
    tasks = ["excel_charts/branded-columns", "win_calculator/register-field"]
    show(*(verdict(LONG + n, t, s, **effort) for n in "12" for t in tasks for s in scores))
    for by in ("task", "gui_need_ordinary"):
        page.select_option("[name=by]", by)
        assert overflow(page) == 0
    names = page.locator("table").first.locator("[data-heading=agent]").all_inner_texts()
    assert (names, page.evaluate(WORST_CONTRAST) >= 4.5) == ([f"{LONG}1", f"{LONG}2"], True)


def test_each_filter_has_an_address(page, show):
    lost = [{"id": "title", "earned": 0, "observed": "Quarterly Totals"}]
    show(
        *(verdict("a", "f/1", 1), verdict("b", "f/1", 0, criteria=lost, track="open")),
        *(verdict("b", "g/2", 0, criteria=lost), verdict("b", "g/2", None, track="open")),
    )
    page.select_option("[name=by]", "task")
    page.select_option("[name=track]", "open")
    page.type("[name=q]", "totals  f/1 title")
    page.reload()
    expect(page.locator(".filters + p")).to_have_text("1 of 4")
    expect(page.locator("[name=q]")).to_have_value("totals  f/1 title")
    expect(page.locator("#grouped h2").first).to_contain_text("By task")
    for count, control, value in [(2, "q", ""), (4, "track", ""), (4, "by", "family")]:
        page.go_back()
        expect(page.locator(f"[name={control}]")).to_have_value(value)
        expect(page.locator(".episodes li")).to_have_count(count)
    page.goto(f"{page.url}#episode=none")
    expect(page.locator("#viewer")).to_contain_text("does not hold that episode")


@pytest.mark.parametrize(
    ("found", "signs"),
    [
        ("Q3 total ", ["·"]),
        ("Q3  total", ["·"]),
        ("Q3\N{NO-BREAK SPACE}total", ["U+00A0"]),
        ("Q3\ttotal\n", ["→", "¶"]),
        ("Q3 to\N{ZERO WIDTH SPACE}tal", ["U+200B"]),
        ("no such note", []),
    ],
)
def test_differences_in_white_space_show(page, show, found, signs):
    criteria = [{"id": "title", "earned": 0, "expected": "Q3 total", "observed": found}]
    show(verdict("a", "f/1", 0, criteria=criteria))
    open_episode(page, "f/1")
    shown = page.locator(".value").nth(1).locator(".space")
    assert shown.evaluate_all("(all) => all.map((each) => each.dataset.sign)") == signs


def test_no_text_of_a_verdict_adds_markup(page, show, saved):
    def markup(text):
        judged = [dict.fromkeys(["id", "expected", "observed", "where"], text) | {"earned": 0}]
        more = dict.fromkeys(["episode", "policy", "route", "evidence"], text) | {
            "labels": {"agent": text, text: text, "__proto__": "constructor"},
            "findings": [{"rule": text, "message": text}],
        }
        lost = verdict(text, text, 0, criteria=judged, vetoes=judged, **more)
        old = saved(verdict(text, text, 1, **more), name="old.jsonl")
        show(
            lost, lost | {"labels": {}}, verdict(text, text, None, error=text, **more), against=old
        )
        open_episode(page, "failed")
        assert text.partition("\x1b")[0] in page.inner_text(".criterion")
        return page.evaluate(
            """[...document.querySelectorAll("*:not(.space)")].map(
                (each) => [each.tagName, ...each.getAttributeNames()])"""
        )

    assert markup(f"{HOSTILE}<!--' onclick='x\" onclick=\"x") == markup("=plain")


def test_many_verdicts_make_a_small_page_and_a_runs_loads_the_rest(page, show, tmp_path):
    padded = [{"id": "goal", "earned": 0, "observed": "x" * 900}]
    html = show(*(verdict("a", f"f/{n % 9}", 0, seed=n, criteria=padded) for n in range(6_000)))
    expect(page.locator("#shortfall")).to_contain_text("of 6,000 verdicts, and none of their steps")
    write_run_page(report([html.with_suffix(".jsonl")]), tmp_path)
    assert max(path.stat().st_size for path in tmp_path.glob("*.html")) < 5_000_000
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_role("button", name="Load the rest")).to_be_visible()
    page.fill("[name=q]", "5999")
    expect(page.locator(".filters + p")).to_have_text("1 of 6,000")
    open_episode(page, "5999")
    page.reload()
    expect(page.locator("#viewer")).to_contain_text("seed 5999")


def test_a_document_is_drawn_out_of_reach_of_this_computers_files(tmp_path):
    require_sandbox()
    require("lowriter", str(shown := Path("/usr/lib/libreoffice/program/intro.png")))

    def linking(picture):
        (file := tmp_path / picture.stem).write_text(LINKING.format(picture.as_uri()))
        return drawing.Document(file, ".odt")

    with zipfile.ZipFile(tmp_path / "broken", "w") as broken:
        broken.writestr("mimetype", "application/vnd.oasis.opendocument.text")
    marked = shutil.copy(shown, tmp_path / "marked.png")
    documents = [drawing.Document(tmp_path / "broken", ".odt"), linking(shown), linking(marked)]
    (drawings := drawing.Drawings(tmp_path)).draw(documents)
    none, (lent,), (hidden,) = map(drawings.pages, documents)
    assert (none, drawings.excuse(documents[0])) == ([], "LibreOffice could not draw it.")
    assert lent.stat().st_size > 5 * hidden.stat().st_size  # the second has only an empty frame
